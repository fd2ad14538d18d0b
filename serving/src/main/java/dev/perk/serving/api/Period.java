package dev.perk.serving.api;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** How far back the parameter {@code within} reaches. */
enum Period {
  DAY(1),
  WEEK(7),
  MONTH(31),
  YEAR(366);

  private final Duration length;

  Period(int days) {
    length = Duration.ofDays(days);
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** To the minute, so that the results cache sees one search and not a new one each time. */
  String filter(Instant now) {
    return "after:" + now.minus(length).truncatedTo(ChronoUnit.MINUTES);
  }
}
