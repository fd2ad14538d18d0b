package dev.perk.percolator.internal.members;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.LongSupplier;

/** The snapshots and transactions that this process has open. */
public final class OpenSnapshots {
  private static final class Open {
    final CountDownLatch closed = new CountDownLatch(1);
    volatile long earliestCommit = Long.MAX_VALUE;
  }

  private final Map<Long, Open> present = new ConcurrentHashMap<>();
  private final Map<Object, Long> past = new ConcurrentHashMap<>();
  private final LongAccumulator newest = new LongAccumulator(Math::max, 0);

  /** Records a snapshot with a timestamp of its own, and returns what closes it. */
  public Runnable open(long timestamp) {
    Open open = new Open();
    present.put(timestamp, open);
    newest.accumulate(timestamp);
    return () -> {
      present.remove(timestamp);
      open.closed.countDown();
    };
  }

  /** Records a snapshot of the past, whose timestamp others may share. */
  public Runnable openPast(long timestamp) {
    Object key = new Object();
    past.put(key, timestamp);
    return () -> past.remove(key);
  }

  /** Takes an open transaction's commit timestamp, in the sight of {@link #cannotCommitBy}. */
  public long takeCommitTs(long transaction, LongSupplier oracle) {
    Open open = Objects.requireNonNull(present.get(transaction));
    open.earliestCommit = transaction;
    long commitTs = oracle.getAsLong();
    open.earliestCommit = commitTs;
    return commitTs;
  }

  /**
   * Whether a transaction will commit after a timestamp that has been issued, or never. One that
   * has yet to ask the oracle will get a later one.
   */
  public boolean cannotCommitBy(long transaction, long timestamp) {
    Open open = present.get(transaction);
    return open != null && open.earliestCommit > timestamp;
  }

  boolean isOpen(long timestamp) {
    return present.containsKey(timestamp);
  }

  /** Waits for a transaction to end, and returns whether it has. */
  public boolean awaitClosed(long timestamp, long millis) throws InterruptedException {
    Open open = present.get(timestamp);
    return open == null || open.closed.await(millis, TimeUnit.MILLISECONDS);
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
