package dev.perk.observers.fetch;

import dev.perk.observers.fetch.frontier.Frontier;
import dev.perk.observers.fetch.frontier.Health;
import dev.perk.observers.fetch.frontier.Host;
import dev.perk.observers.fetch.frontier.Tally;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the crawl of one host and port is going. The counts are those of {@link CrawlStatus}.
 *
 * @param pauseMillis between its requests, while all is well
 * @param robots a sentence, or empty if robots.txt was never read
 * @param trouble a sentence on why the host is left alone, or empty
 * @param nextVisit null if none is planned
 */
public record HostStatus(
    String host,
    long known,
    long fetched,
    long queued,
    long failing,
    long pauseMillis,
    long responseMillis,
    String robots,
    String trouble,
    boolean paused,
    @Nullable Instant nextVisit) {

  static HostStatus of(String site, Host host, boolean paused, long now) {
    Tally tally = host.tally();
    Health health = host.health();
    return new HostStatus(
        Frontier.homeOf(site).authority(),
        tally.known(),
        tally.fetched(),
        tally.queued(),
        tally.failing(),
        health.pauseMillis(),
        health.responseMillis(),
        health.trouble() == Health.Trouble.ROBOTS ? health.reason() : host.robots().state(),
        health.reason(),
        paused,
        host.dueAt() == Host.NEVER ? null : Instant.ofEpochMilli(Math.max(now, host.dueAt())));
  }
}
