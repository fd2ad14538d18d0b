package dev.perk.tools.demo;

import dev.perk.serving.web.Template;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The sites' words, which lie in resources with a line for each entry and bars between fields. */
final class Prose {
  private Prose() {}

  static <T> List<T> read(String resource, Function<String[], T> entry) {
    return Template.resource(Prose.class, resource)
        .lines()
        .map(line -> entry.apply(line.split(" \\| ", -1)))
        .toList();
  }

  static String slug(String title) {
    return title.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
  }
}
