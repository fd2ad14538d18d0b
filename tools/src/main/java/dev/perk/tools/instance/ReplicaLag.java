package dev.perk.tools.instance;

import dev.perk.observers.shard.ShardFeed;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.IntToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices when searches have not seen a shard's log entry for too long. The chain then holds back
 * its bulk work, so that a pushed page never waits behind much.
 */
final class ReplicaLag implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ReplicaLag.class);
  private static final long TOLERATED = Duration.ofMillis(700).toNanos();

  /** A replica that is this late is stuck rather than busy, and must not stop the others. */
  private static final long GIVEN_UP = Duration.ofSeconds(20).toNanos();

  private static final long LOOK_EVERY_MILLIS = 25;

  private final Semaphore appended = new Semaphore(0);
  private final Parts watches = new Parts();
  private volatile boolean behind;

  private record Sighting(long head, long nanos) {}

  /** Never blocks. */
  boolean isBehind() {
    return behind;
  }

  /** Starts watching. A negative visible position is that of a replica that is rebuilding. */
  void watch(ShardFeed feed, IntToLongFunction visiblePosition) {
    List<Deque<Sighting>> unseen = new ArrayList<>();
    for (int shard = 0; shard < feed.shardCount(); shard++) {
      unseen.add(new ArrayDeque<>());
      watches.add(feed.watch(shard, appended::release));
    }
    Thread thread = new Thread(() -> follow(feed, visiblePosition, unseen), "replica-lag");
    thread.setDaemon(true);
    thread.start();
    watches.add(thread::interrupt);
  }

  private void follow(ShardFeed feed, IntToLongFunction visible, List<Deque<Sighting>> unseen) {
    try {
      while (true) {
        boolean hasGrown = appended.drainPermits() > 0;
        if (!hasGrown && unseen.stream().allMatch(Deque::isEmpty)) {
          appended.acquire();
          hasGrown = true;
        }
        Thread.sleep(LOOK_EVERY_MILLIS);
        boolean anyBehind = false;
        for (int shard = 0; shard < unseen.size(); shard++) {
          if (hasGrown) {
            sight(feed, shard, unseen.get(shard));
          }
          anyBehind |= isLate(unseen.get(shard), visible.applyAsLong(shard));
        }
        behind = anyBehind;
      }
    } catch (InterruptedException e) {
      behind = false;
    }
  }

  private static void sight(ShardFeed feed, int shard, Deque<Sighting> unseen) {
    try {
      long head = feed.head(shard);
      if (unseen.isEmpty() || unseen.getLast().head < head) {
        unseen.addLast(new Sighting(head, System.nanoTime()));
      }
    } catch (RuntimeException e) {
      log.debug("The head of shard {} could not be read.", shard, e);
    }
  }

  private static boolean isLate(Deque<Sighting> unseen, long visible) {
    long now = System.nanoTime();
    unseen.removeIf(s -> visible < 0 || s.head <= visible || now - s.nanos > GIVEN_UP);
    return !unseen.isEmpty() && now - unseen.getFirst().nanos > TOLERATED;
  }

  @Override
  public void close() {
    watches.close();
  }
}
