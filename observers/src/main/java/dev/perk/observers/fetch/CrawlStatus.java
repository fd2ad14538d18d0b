package dev.perk.observers.fetch;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The crawl in a few numbers, which count URLs in scope.
 *
 * @param fetched those that have had an answer, of any kind but a failure
 * @param queued those waiting for a first visit, or for one that was asked for
 * @param failing those whose last visit failed
 * @param nextVisit null if nothing is planned
 * @param alerts sentences on what needs the operator
 */
public record CrawlStatus(
    long known,
    long fetched,
    long queued,
    long failing,
    boolean paused,
    @Nullable Instant nextVisit,
    List<String> alerts) {}
