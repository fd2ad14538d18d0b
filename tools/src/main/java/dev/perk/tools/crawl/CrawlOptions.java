package dev.perk.tools.crawl;

import dev.perk.observers.fetch.CrawlControl;
import dev.perk.observers.fetch.CrawlerSettings;
import dev.perk.observers.fetch.policy.CrawlPolicy;
import dev.perk.observers.fetch.policy.Setting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say what to fetch, and how politely. They persist. */
public final class CrawlOptions {
  @Option(
      names = "--delay",
      paramLabel = "SECONDS",
      description = "The pause between requests to one host; 0 for your own sites.")
  private @Nullable String delay;

  /** Makes no pause the default. */
  public void assumeOwnSites() {
    delay = delay == null ? "0" : delay;
  }

  /** Throws {@link IllegalArgumentException} if an option is wrong, before anything has started. */
  public void check() {
    CrawlPolicy unused = over(CrawlPolicy.DEFAULT);
  }

  public CrawlerSettings crawlerSettings() {
    return CrawlerSettings.DEFAULT;
  }

  /** Stores these options over those of earlier runs. */
  public void applyTo(CrawlControl crawl, CrawlPolicy stored) {
    if (!over(stored).equals(stored)) {
      crawl.setPolicy(over(stored));
    }
  }

  private CrawlPolicy over(CrawlPolicy policy) {
    return delay == null ? policy : policy.with(Setting.DELAY, delay);
  }
}
