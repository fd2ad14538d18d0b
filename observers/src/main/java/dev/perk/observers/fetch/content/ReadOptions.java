package dev.perk.observers.fetch.content;

import org.jsoup.select.QueryParser;
import org.jsoup.select.Selector.SelectorParseException;
import org.jspecify.annotations.Nullable;

/**
 * How to read one site's documents.
 *
 * @param mainSelector a CSS selector for the main content; where it is null or matches nothing, the
 *     page's own markup decides
 */
public record ReadOptions(Limits limits, @Nullable String mainSelector) {
  public static final ReadOptions DEFAULT = new ReadOptions(Limits.DEFAULT, null);

  public ReadOptions {
    if (mainSelector != null) {
      try {
        QueryParser.parse(mainSelector);
      } catch (SelectorParseException | IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "\"" + mainSelector + "\" is not a CSS selector: " + e.getMessage(), e);
      }
    }
  }
}
