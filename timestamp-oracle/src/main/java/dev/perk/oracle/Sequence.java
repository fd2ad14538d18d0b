package dev.perk.oracle;

import java.time.Duration;
import java.time.InstantSource;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The timestamps of one leader's term. It issues them only below the stored mark and within the
 * lease that came with that mark. It does no I/O.
 */
final class Sequence {
  static final Duration LEASE = Duration.ofSeconds(3);

  /**
   * What a mark leaves free when the clock is behind the timestamps. It is worth only 2 ms, so that
   * restarts do not push timestamps ever further ahead.
   */
  private static final long HEADROOM = 2 * Timestamps.PER_MILLI;

  private static final long HALF_LEASE = LEASE.toNanos() / 2;

  private final InstantSource clock;
  private final LongSupplier ticker;
  private long last;
  private long lastMarked;
  private long mark;
  private long leaseEnd;
  private boolean ended;

  record Range(long first, long lastMarked) {}

  /** Starts above {@code floor}, with no lease. The ticker gives monotonic nanoseconds. */
  Sequence(long floor, InstantSource clock, LongSupplier ticker) {
    this.clock = clock;
    this.ticker = ticker;
    last = Math.max(floor + 1, now());
    lastMarked = last;
    leaseEnd = ticker.getAsLong();
  }

  /** Issues {@code count} timestamps, or returns null if a new reservation must come first. */
  synchronized @Nullable Range take(int count, int markedIndex) {
    long first = Math.max(last + 1, now());
    if (ended || first + count > mark || leaseEnd - ticker.getAsLong() <= 0) {
      return null;
    }
    last = first + count - 1;
    if (markedIndex >= 0) {
      lastMarked = first + markedIndex;
    }
    return new Range(first, lastMarked);
  }

  synchronized boolean runsLow() {
    return mark - last < HEADROOM / 2
        || mark - now() < HALF_LEASE
        || leaseEnd - ticker.getAsLong() < HALF_LEASE;
  }

  /** The mark to store next, allowing for the time that storing it takes. */
  synchronized long nextMark(long storingNanos) {
    return Math.max(mark, Math.max(last + HEADROOM, now() + LEASE.toNanos() + storingNanos));
  }

  /** Records a stored mark. The lease counts from a tick taken before the fenced write began. */
  synchronized void reserved(long storedMark, long tickBeforeWrite) {
    mark = storedMark;
    leaseEnd = tickBeforeWrite + LEASE.toNanos();
  }

  /** Once this returns, nothing more is issued. */
  synchronized void end() {
    ended = true;
  }

  private long now() {
    return clock.millis() * Timestamps.PER_MILLI;
  }
}
