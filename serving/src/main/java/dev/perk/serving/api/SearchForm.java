package dev.perk.serving.api;

import dev.perk.serving.web.Call;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a visitor has chosen, from which the page's links are made. They are relative, so that they
 * hold under any proxy's prefix. A choice that was not made is empty.
 */
record SearchForm(String q, String site, String within, String sort) {
  /** A parameter that has a value. */
  record Field(String name, String value) {}

  static SearchForm of(Call call) {
    return new SearchForm(
        call.query("q").orElse(""),
        call.query("site").orElse("").strip(),
        call.query("within").orElse(""),
        call.query("sort").orElse(""));
  }

  SearchForm withQuery(String query) {
    return new SearchForm(query, site, within, sort);
  }

  SearchForm withSite(String prefix) {
    return new SearchForm(q, prefix, within, sort);
  }

  SearchForm withPeriod(String period) {
    return new SearchForm(q, site, period, sort);
  }

  SearchForm withSort(String order) {
    return new SearchForm(q, site, within, order);
  }

  /** The choices that carry over to the next query. */
  List<Field> kept() {
    return Stream.of(new Field("site", site), new Field("within", within), new Field("sort", sort))
        .filter(field -> !field.value().isEmpty())
        .toList();
  }

  String link() {
    return Stream.concat(Stream.of(new Field("q", q)), kept().stream())
        .map(field -> field.name() + "=" + URLEncoder.encode(field.value(), StandardCharsets.UTF_8))
        .collect(Collectors.joining("&", "?", ""));
  }

  String link(int page) {
    return page == 1 ? link() : link() + "&page=" + page;
  }

  String feedLink() {
    return "api/search" + withSort("").link() + "&format=atom";
  }
}
