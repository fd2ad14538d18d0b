package dev.perk.serving.api;

import dev.perk.observers.page.Url;
import dev.perk.serving.replica.Highlight;
import dev.perk.serving.replica.Summary;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One result, as the page shows it.
 *
 * @param siteLink repeats the search on this result's site; empty if it is confined already
 */
record ResultView(
    String url,
    String site,
    String path,
    String siteLink,
    String language,
    List<Run> title,
    List<Run> snippet,
    Instant date,
    String event,
    String age,
    boolean recent) {

  /** A stretch of text, marked or not. The template escapes it. */
  record Run(String text, boolean marked) {}

  private static final Duration RECENT = Duration.ofHours(1);
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.YEARS,
          ChronoUnit.MONTHS,
          ChronoUnit.WEEKS,
          ChronoUnit.DAYS,
          ChronoUnit.HOURS,
          ChronoUnit.MINUTES,
          ChronoUnit.SECONDS);

  static ResultView of(Summary result, SearchForm form, Instant now) {
    Url url = Url.ofNormalized(result.url());
    Duration age = Duration.between(result.date(), now);
    return new ResultView(
        result.url(),
        url.authority(),
        trail(url.pathAndQuery()),
        form.site().isEmpty() ? form.withSite(url.authority()).link() : "",
        result.language(),
        result.title().isBlank()
            ? List.of(new Run(result.url(), false))
            : runs(result.title(), result.titleHighlights()),
        runs(result.snippet(), result.highlights()),
        result.date().truncatedTo(ChronoUnit.SECONDS),
        result.publishedAt() == null ? "Updated" : "Published",
        ago(age),
        age.compareTo(RECENT) < 0);
  }

  private static String ago(Duration age) {
    for (ChronoUnit unit : UNITS) {
      long count = age.dividedBy(unit.getDuration());
      if (count > 0) {
        String plural = unit.name().toLowerCase(Locale.ROOT);
        return count + " " + plural.substring(0, plural.length() - (count == 1 ? 1 : 0)) + " ago";
      }
    }
    return "just now";
  }

  private static String trail(String path) {
    String steps = path.replaceFirst("/$", "").replace("/", " › ");
    try {
      // Without the invisible characters with which a path could pose as another.
      return URLDecoder.decode(steps.replace("+", "%2B"), StandardCharsets.UTF_8)
          .replaceAll("\\p{C}", "");
    } catch (IllegalArgumentException strayPercent) {
      return steps;
    }
  }

  private static List<Run> runs(String text, List<Highlight> highlights) {
    List<Run> runs = new ArrayList<>();
    int at = 0;
    for (Highlight highlight : highlights) {
      runs.add(new Run(text.substring(at, highlight.start()), false));
      runs.add(new Run(text.substring(highlight.start(), highlight.end()), true));
      at = highlight.end();
    }
    runs.add(new Run(text.substring(at), false));
    return runs;
  }
}
