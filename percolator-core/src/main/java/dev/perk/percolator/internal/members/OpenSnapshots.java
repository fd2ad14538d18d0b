package dev.perk.percolator.internal.members;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** The snapshots and transactions that this process has open. */
public final class OpenSnapshots {
  private final Map<Long, CountDownLatch> present = new ConcurrentHashMap<>();
  private final Map<Object, Long> past = new ConcurrentHashMap<>();
  private final LongAccumulator newest = new LongAccumulator(Math::max, 0);

  /** Records a snapshot with a timestamp of its own, and returns what closes it. */
  public Runnable open(long timestamp) {
    CountDownLatch closed = new CountDownLatch(1);
    present.put(timestamp, closed);
    newest.accumulate(timestamp);
    return () -> {
      present.remove(timestamp);
      closed.countDown();
    };
  }

  /** Records a snapshot of the past, whose timestamp others may share. */
  public Runnable openPast(long timestamp) {
    Object key = new Object();
    past.put(key, timestamp);
    return () -> past.remove(key);
  }

  boolean isOpen(long timestamp) {
    return present.containsKey(timestamp);
  }

  /** Waits for a transaction to end, and returns whether it has. */
  public boolean awaitClosed(long timestamp, long millis) throws InterruptedException {
    CountDownLatch closed = present.get(timestamp);
    return closed == null || closed.await(millis, TimeUnit.MILLISECONDS);
  }

  long newest() {
    return newest.get();
  }

  List<Long> openUpTo(long timestamp) {
    return present.keySet().stream().filter(open -> open <= timestamp).sorted().toList();
  }

  long oldest() {
    return Math.min(
        present.keySet().stream().min(Long::compare).orElse(Long.MAX_VALUE),
        past.values().stream().min(Long::compare).orElse(Long.MAX_VALUE));
  }
}
