package dev.perk.serving.root;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.perk.serving.replica.Replica;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes turns among a shard's replicas, passes over those that failed, and rations hedges. */
final class ReplicaChooser {
  static final Duration BENCH_TIME = Duration.ofSeconds(2);

  /** Hedging more than this would add load just when slowness comes from load. */
  private static final int CALLS_PER_HEDGE = 11;

  private static final int MOST_CREDIT = 20 * CALLS_PER_HEDGE;

  private final Cache<String, Boolean> benched;
  private final AtomicInteger turn = new AtomicInteger();
  private final AtomicInteger credit = new AtomicInteger(MOST_CREDIT);

  ReplicaChooser(Ticker ticker) {
    benched = Caffeine.newBuilder().ticker(ticker).expireAfterWrite(BENCH_TIME).build();
  }

  /** For each shard, its replicas in the order to try them. The benched are the last resort. */
  List<List<Replica>> lineUp(int shardCount, Collection<? extends Replica> replicas) {
    List<List<Replica>> shards = new ArrayList<>();
    int rotation = turn.getAndIncrement();
    for (int shard = 0; shard < shardCount; shard++) {
      List<Replica> fit = new ArrayList<>();
      List<Replica> unfit = new ArrayList<>();
      for (Replica replica : replicas) {
        if (replica.shard() == shard) {
          (benched.getIfPresent(replica.name()) == null ? fit : unfit).add(replica);
        }
      }
      fit.sort(Comparator.comparing(Replica::name));
      Collections.rotate(fit, rotation);
      fit.addAll(unfit);
      shards.add(fit);
    }
    return shards;
  }

  /** Returns whether it was playing until now. */
  boolean bench(Replica replica) {
    return benched.asMap().put(replica.name(), true) == null;
  }

  void called() {
    credit.updateAndGet(now -> Math.min(MOST_CREDIT, now + 1));
  }

  boolean mayHedge() {
    return credit.getAndUpdate(now -> now >= CALLS_PER_HEDGE ? now - CALLS_PER_HEDGE : now)
        >= CALLS_PER_HEDGE;
  }
}
