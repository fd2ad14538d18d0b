package dev.perk.serving.local;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.perk.observers.shard.ShardFeed;
import dev.perk.serving.replica.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The replicas that this process holds. Safe for many threads. */
public final class LocalShards implements AutoCloseable {
  private static final String PAGES_GAUGE = "serving.pages";

  private final List<LocalReplica> replicas;
  private final MetricRegistry metrics;

  private LocalShards(List<LocalReplica> replicas, MetricRegistry metrics) {
    this.replicas = List.copyOf(replicas);
    this.metrics = metrics;
  }

  /**
   * Opens replicas of every shard. Those with a sound index answer at once; the others rebuild
   * themselves in the background.
   *
   * @throws IOException if the folder is in use, cannot be written or holds a newer format
   */
  public static LocalShards open(
      ShardFeed feed, Path folder, int replicasPerShard, MetricRegistry metrics)
      throws IOException {
    List<Integer> all = IntStream.range(0, feed.shardCount()).boxed().toList();
    return open(feed, folder, all, replicasPerShard, metrics);
  }

  /** Opens replicas of only these shards. */
  public static LocalShards open(
      ShardFeed feed,
      Path folder,
      Collection<Integer> shards,
      int replicasPerShard,
      MetricRegistry metrics)
      throws IOException {
    if (replicasPerShard < 1) {
      throw new IllegalArgumentException("A shard needs at least one replica.");
    }
    List<LocalReplica> replicas = new ArrayList<>();
    try {
      for (int shard : shards) {
        for (int copy = 0; copy < replicasPerShard; copy++) {
          String name = "shard-" + shard + "-replica-" + copy;
          replicas.add(new LocalReplica(feed, shard, folder.resolve(name), metrics));
        }
      }
    } catch (IOException | RuntimeException e) {
      replicas.forEach(LocalReplica::close);
      throw e;
    }
    LocalShards opened = new LocalShards(replicas, metrics);
    metrics.gauge(PAGES_GAUGE, () -> (Gauge<Long>) opened::pages);
    return opened;
  }

  /** For the root. */
  public List<Replica> replicas() {
    return List.copyOf(replicas);
  }

  public List<LocalReplica> replicasOf(int shard) {
    return replicas.stream().filter(replica -> replica.shard() == shard).toList();
  }

  /** Whether every shard held here has a replica that answers. */
  public boolean ready() {
    return shards()
        .allMatch(shard -> replicasOf(shard).stream().anyMatch(r -> r.visiblePosition() >= 0));
  }

  /** The log position that searches see on every replica of a shard; -1 while one is rebuilding. */
  public long visiblePosition(int shard) {
    return lowest(shard, LocalReplica::visiblePosition);
  }

  /** The log position that every replica of a shard has on disk; 0 while one is rebuilding. */
  public long committedPosition(int shard) {
    return lowest(shard, LocalReplica::committedPosition);
  }

  /** How many pages are searchable in the shards held here. */
  public long pages() {
    return shards().mapToLong(this::pages).sum();
  }

  public long pages(int shard) {
    return replicasOf(shard).stream().mapToLong(LocalReplica::pages).max().orElse(0);
  }

  private IntStream shards() {
    return replicas.stream().mapToInt(LocalReplica::shard).distinct();
  }

  private long lowest(int shard, ToLongFunction<LocalReplica> position) {
    return replicasOf(shard).stream()
        .mapToLong(position)
        .min()
        .orElseThrow(() -> new IllegalArgumentException("Shard " + shard + " is not held here."));
  }

  /** Stops following, and commits what has been applied. */
  @Override
  public void close() {
    metrics.remove(PAGES_GAUGE);
    replicas.forEach(LocalReplica::beginClosing);
    replicas.forEach(LocalReplica::close);
  }
}
