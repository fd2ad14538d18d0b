package dev.perk.tools.instance;

import dev.perk.observers.fetch.CrawlControl;
import dev.perk.observers.fetch.CrawlStatus;
import dev.perk.observers.shard.Layout;
import dev.perk.observers.shard.StoredShardFeed;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.SetAside;
import dev.perk.percolator.Snapshot;
import dev.perk.serving.local.LocalShards;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out the status, and above all whether the whole chain is idle. */
final class StatusReader {
  private static final int MOST_SET_ASIDE_COUNTED = 10_000;

  private final Percolator percolator;
  private final CrawlControl crawl;
  private final LocalShards shards;

  StatusReader(Percolator percolator, CrawlControl crawl, LocalShards shards) {
    this.percolator = percolator;
    this.crawl = crawl;
    this.shards = shards;
  }

  Status read() {
    Map<String, Integer> stages = percolator.backlog();
    long backlog = stages.values().stream().mapToLong(Integer::longValue).sum();
    // The counts are read afterwards, so that those of an idle status are final.
    boolean idle =
        backlog == 0 && percolator.isIdleAnd(at -> !crawl.hasWorkDue(at) && isAllVisible(at));
    try (Snapshot snapshot = percolator.snapshot();
        Stream<SetAside> setAside = percolator.setAside(snapshot)) {
      CrawlStatus fetching = crawl.status(snapshot);
      return new Status(
          idle,
          shards.pages(),
          fetching.fetched(),
          fetching.queued(),
          backlog,
          setAside.limit(MOST_SET_ASIDE_COUNTED).count(),
          fetching.paused(),
          stages,
          fetching.alerts());
    }
  }

  private boolean isAllVisible(Snapshot snapshot) {
    return IntStream.range(0, Layout.of(snapshot).shards())
        .allMatch(shard -> shards.visiblePosition(shard) >= StoredShardFeed.head(snapshot, shard));
  }
}
