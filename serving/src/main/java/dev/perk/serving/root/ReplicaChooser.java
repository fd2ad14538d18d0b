package dev.perk.serving.root;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.perk.serving.replica.Replica;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes turns among a shard's replicas, passes over those that failed, and rations hedges. */
final class ReplicaChooser {
  static final Duration BENCH_TIME = Duration.ofSeconds(2);

  /** Hedging more than this would add load just when slowness comes from load. */
  private static final int CALLS_PER_HEDGE = 11;

  private static final int MOST_CREDIT = 20 * CALLS_PER_HEDGE;

  private static final int MOST_LOST_RACES = 3;

  private final Cache<String, Boolean> benched;
  private final Map<String, Integer> lostRaces =
      Caffeine.newBuilder()
          .expireAfterWrite(Duration.ofMinutes(1))
          .<String, Integer>build()
          .asMap();
  private final AtomicInteger turn = new AtomicInteger();
  private final AtomicInteger credit = new AtomicInteger(MOST_CREDIT);

  ReplicaChooser(Ticker ticker) {
    benched = Caffeine.newBuilder().ticker(ticker).expireAfterWrite(BENCH_TIME).build();
  }

  /**
   * For each shard, its replicas in the order to try them. The benched come after the fit, and
   * those that are catching up come last.
   */
  List<List<Replica>> lineUp(Collection<? extends Replica> replicas) {
    int shardCount = bestCoveredCount(replicas);
    List<List<Replica>> shards = new ArrayList<>();
    int rotation = turn.getAndIncrement();
    for (int shard = 0; shard < shardCount; shard++) {
      List<Replica> fit = new ArrayList<>();
      List<Replica> doubted = new ArrayList<>();
      List<Replica> behind = new ArrayList<>();
      for (Replica replica : replicas) {
        if (replica.shard() == shard && replica.shardCount() == shardCount) {
          boolean isBenched = benched.getIfPresent(replica.name()) != null;
          (replica.isCatchingUp() ? behind : isBenched ? doubted : fit).add(replica);
        }
      }
      fit.sort(Comparator.comparing(Replica::name));
      Collections.rotate(fit, rotation);
      fit.addAll(doubted);
      fit.addAll(behind);
      shards.add(fit);
    }
    return shards;
  }

  /** While the number of shards changes, processes may hold replicas for either number. */
  private static int bestCoveredCount(Collection<? extends Replica> replicas) {
    Map<Integer, BitSet> held = new TreeMap<>();
    for (Replica replica : replicas) {
      held.computeIfAbsent(replica.shardCount(), count -> new BitSet()).set(replica.shard());
    }
    return held.entrySet().stream()
        .max(
            Comparator.comparingDouble(one -> one.getValue().cardinality() / (double) one.getKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  /** Returns whether it was playing until now. */
  boolean bench(Replica replica) {
    return benched.asMap().put(replica.name(), true) == null;
  }

  /** Returns whether it has lost so many, with no answer in between, that it may be hung. */
  boolean lostRace(Replica replica) {
    return lostRaces.merge(replica.name(), 1, Integer::sum) >= MOST_LOST_RACES;
  }

  void answered(Replica replica) {
    lostRaces.remove(replica.name());
  }

  void called() {
    credit.updateAndGet(now -> Math.min(MOST_CREDIT, now + 1));
  }

  boolean mayHedge() {
    return credit.getAndUpdate(now -> now >= CALLS_PER_HEDGE ? now - CALLS_PER_HEDGE : now)
        >= CALLS_PER_HEDGE;
  }
}
