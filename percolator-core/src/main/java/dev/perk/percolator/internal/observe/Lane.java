package dev.perk.percolator.internal.observe;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import dev.perk.percolator.ConflictException;
import dev.perk.percolator.Observer;
import dev.perk.schema.CellAddress;
import dev.perk.schema.Notification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread of one observer, which decides when to run it and on how much.
 *
 * <p>Work that finds the lane rested starts at once. After a run the lane rests for a few times as
 * long as the run took, unless work is urgent or a batch fills. That keeps the fixed cost of a
 * transaction to a small share of the time under load, and costs nothing when calm.
 */
final class Lane implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(Lane.class);

  private static final int REST_FACTOR = 3;
  private static final long LONGEST_REST = Duration.ofMillis(300).toNanos();
  private static final long CALM_AFTER = Duration.ofMillis(40).toNanos();
  private static final long LONGEST_BACKOFF_MILLIS = 2000;
  private static final long BLOCKED_PAUSE = Duration.ofMillis(50).toNanos();
  private static final int TRIES_BEFORE_SETTING_ASIDE = 3;

  /** What a lane needs from the runtime. */
  interface Host {
    /** Whether any earlier observer with less patience has work, or had it a moment ago. */
    boolean hasHastierWork(Observer deferred);

    void setAside(Observer observer, List<Notification> notifications, Throwable reason);

    void rescan();
  }

  private final Observer observer;
  private final Run run;
  private final Host host;
  private final Inbox inbox;
  private final Meter handled;
  private final Timer runs;
  private final Counter retries;
  // Work whose writers have not finished. It waits apart, so that it holds up nothing else.
  private final List<Inbox.Item> blocked = new ArrayList<>();
  private long unblockAt;
  private @Nullable CellAddress lastFailed;
  private int failures;
  private int limit;
  private int setbacks;
  private int inHand;
  private boolean overflowed;
  private volatile boolean stopping;
  // Read without the lock, for one lane's condition may ask it of another.
  private volatile int backlog;
  private volatile boolean working;
  private volatile long restedAt = System.nanoTime() - CALM_AFTER;

  Lane(Observer observer, Run run, Host host, MetricRegistry metrics) {
    this.observer = observer;
    this.run = run;
    this.host = host;
    this.inbox = new Inbox(observer.patience().isZero());
    this.limit = observer.batchSize();
    this.handled = metrics.meter("percolator.observer." + observer.name() + ".handled");
    this.retries = metrics.counter("percolator.retries");
    this.runs = metrics.timer("percolator.observer." + observer.name() + ".runs");
  }

  Observer observer() {
    return observer;
  }

  synchronized void offer(Notification notification) {
    boolean wasEmpty = inbox.isEmpty();
    overflowed |= !inbox.add(run.keyOf(notification), notification, System.nanoTime());
    working = true;
    backlog = inbox.notifications() + inHand;
    if (wasEmpty || notification.urgent() || inbox.notifications() == limit) {
      notifyAll();
    }
  }

  boolean isWorking() {
    return working;
  }

  boolean wasWorkingAMomentAgo() {
    return working || System.nanoTime() - restedAt < CALM_AFTER;
  }

  int backlog() {
    return backlog;
  }

  synchronized long lagNanos() {
    return inbox.waitedNanos(System.nanoTime());
  }

  synchronized void stop() {
    stopping = true;
    notifyAll();
  }

  @Override
  public void run() {
    while (!stopping) {
      try {
        List<Inbox.Item> batch = awaitBatch();
        if (!batch.isEmpty()) {
          attempt(batch);
        }
      } catch (InterruptedException e) {
        // An observer's own code can leave the flag set, so only stop() ends the lane.
        log.debug("Observer {} was interrupted", observer.name());
      }
    }
  }

  private synchronized List<Inbox.Item> awaitBatch() throws InterruptedException {
    inHand = 0;
    while (!stopping) {
      long now = System.nanoTime();
      if (!blocked.isEmpty() && now - unblockAt >= 0) {
        inbox.putBack(blocked);
        blocked.clear();
      }
      backlog = inbox.notifications();
      if (inbox.isEmpty() && overflowed) {
        overflowed = false;
        host.rescan();
      }
      if (inbox.isEmpty() && blocked.isEmpty()) {
        working = false;
        wait();
        continue;
      }
      long delay = inbox.isEmpty() ? unblockAt - now : delayNanos(now);
      if (delay <= 0) {
        List<Inbox.Item> batch = inbox.take(run.itemsFor(limit));
        inHand = batch.stream().mapToInt(item -> item.notifications.size()).sum();
        return batch;
      }
      TimeUnit.NANOSECONDS.timedWait(this, delay);
    }
    return List.of();
  }

  private long delayNanos(long now) {
    if (!inbox.hasUrgent() && holds(observer::isHeld)) {
      return CALM_AFTER / 2;
    }
    Duration patience = observer.patience();
    if (!patience.isZero()) {
      boolean defers = inbox.waitedNanos(now) < patience.toNanos() && host.hasHastierWork(observer);
      return defers ? CALM_AFTER / 2 : 0;
    }
    boolean mustRun =
        inbox.hasUrgent() || inbox.notifications() >= limit || holds(observer::isHurried);
    return mustRun ? 0 : Math.min(restedAt - now, CALM_AFTER);
  }

  private boolean holds(BooleanSupplier condition) {
    try {
      return condition.getAsBoolean();
    } catch (RuntimeException e) {
      log.warn("A condition of observer {} failed, and is taken as false", observer.name(), e);
      return false;
    }
  }

  private void attempt(List<Inbox.Item> batch) throws InterruptedException {
    boolean urgent = observer.patience().isZero() && batch.get(0).isUrgent();
    long began = System.nanoTime();
    try {
      Run.Outcome outcome = run.run(batch, limit, urgent);
      long took = System.nanoTime() - began;
      runs.update(took, TimeUnit.NANOSECONDS);
      handled.mark(outcome.handled());
      limit = (int) Math.min(2L * limit, observer.batchSize());
      boolean hasMore = !outcome.blocked() && !outcome.unfinished().isEmpty();
      boolean mayRest = !hasMore && observer.patience().isZero();
      restedAt = began + took + (mayRest ? Math.min(REST_FACTOR * took, LONGEST_REST) : 0);
      setbacks = 0;
      failures = 0;
      if (outcome.blocked()) {
        block(outcome.unfinished());
      } else {
        putBack(outcome.unfinished());
      }
    } catch (Run.Failure failure) {
      Thread.interrupted();
      boolean setAside = isolate(failure);
      if (setAside) {
        Set<Notification> gone = Set.copyOf(failure.suspects);
        batch.forEach(item -> item.notifications.removeAll(gone));
      }
      putBack(batch);
      if (!setAside && failures > 0) {
        backOff(100);
      }
    } catch (ConflictException e) {
      retries.inc();
      limit = Math.max(1, limit / 2);
      putBack(batch);
      backOff(100);
    } catch (RuntimeException | Error e) {
      log.warn("Observer {} will try again: {}", observer.name(), e.getMessage(), e);
      putBack(batch);
      backOff(LONGEST_BACKOFF_MILLIS);
    }
  }

  /** Narrows down which cell the observer fails on, and returns true once it is set aside. */
  private boolean isolate(Run.Failure failure) {
    List<CellAddress> cells = failure.suspects.stream().map(Notification::cell).distinct().toList();
    limit = Math.max(1, cells.size() / 2);
    if (cells.size() != 1) {
      log.info("Observer {} failed on {} rows; splitting them", observer.name(), cells.size());
      return false;
    }
    CellAddress cell = cells.get(0);
    failures = cell.equals(lastFailed) ? failures + 1 : 1;
    lastFailed = cell;
    if (failures < TRIES_BEFORE_SETTING_ASIDE) {
      return false;
    }
    try {
      host.setAside(observer, failure.suspects, failure.reason);
    } catch (RuntimeException e) {
      log.warn("Could not set {} aside yet", cell, e);
      return false;
    }
    log.error("Observer {} keeps failing on {}; set aside", observer.name(), cell, failure.reason);
    failures = 0;
    return true;
  }

  private synchronized void block(List<Inbox.Item> items) {
    if (blocked.isEmpty()) {
      unblockAt = System.nanoTime() + BLOCKED_PAUSE;
    }
    blocked.addAll(items);
  }

  private synchronized void putBack(List<Inbox.Item> items) {
    if (!items.isEmpty()) {
      inbox.putBack(items);
    }
  }

  private synchronized void backOff(long longestMillis) throws InterruptedException {
    long ceiling = Math.min(longestMillis, 2L << Math.min(setbacks++, 16));
    long until = System.nanoTime() + ThreadLocalRandom.current().nextLong(ceiling * 1_000_000);
    for (long left; !stopping && (left = until - System.nanoTime()) > 0; ) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }
}
