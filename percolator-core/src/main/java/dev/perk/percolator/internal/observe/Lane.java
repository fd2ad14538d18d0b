package dev.perk.percolator.internal.observe;

import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import dev.perk.percolator.ConflictException;
import dev.perk.percolator.Observer;
import dev.perk.schema.CellAddress;
import dev.perk.schema.Notification;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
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
  private static final int TRIES_BEFORE_SETTING_ASIDE = 3;

  /** What a lane needs from the runtime. */
  interface Host {
    /** Whether any observer with less patience has work, or had it a moment ago. */
    boolean hasHastierWork(Duration patience);

    void setAside(Observer observer, List<Notification> notifications, Throwable reason);

    void rescan();
  }

  private final Observer observer;
  private final Run run;
  private final Host host;
  private final Inbox inbox;
  private final Meter handled;
  private final Timer runs;
  private final Map<CellAddress, Integer> failures = new HashMap<>();
  private int limit;
  private int setbacks;
  private int inHand;
  private boolean overflowed;
  private boolean stopping;
  private volatile boolean working;
  private volatile long restedAt = System.nanoTime() - CALM_AFTER;

  Lane(Observer observer, Run run, Host host, MetricRegistry metrics) {
    this.observer = observer;
    this.run = run;
    this.host = host;
    this.inbox = new Inbox(observer.patience().isZero());
    this.limit = observer.batchSize();
    this.handled = metrics.meter("percolator.observer." + observer.name() + ".handled");
    this.runs = metrics.timer("percolator.observer." + observer.name() + ".runs");
  }

  Observer observer() {
    return observer;
  }

  synchronized void offer(Notification notification) {
    boolean wasEmpty = inbox.isEmpty();
    overflowed |= !inbox.add(run.keyOf(notification), notification, System.nanoTime());
    working = true;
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

  synchronized int backlog() {
    return inbox.notifications() + inHand;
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
    try {
      for (List<Inbox.Item> batch = awaitBatch(); !batch.isEmpty(); batch = awaitBatch()) {
        attempt(batch);
      }
    } catch (InterruptedException e) {
      log.debug("Observer {} was told to stop at once", observer.name());
    }
  }

  private synchronized List<Inbox.Item> awaitBatch() throws InterruptedException {
    inHand = 0;
    while (!stopping) {
      if (inbox.isEmpty()) {
        if (overflowed) {
          overflowed = false;
          host.rescan();
        }
        working = false;
        wait();
        continue;
      }
      long delay = delayNanos(System.nanoTime());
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
    if (!inbox.hasUrgent() && observer.isHeld()) {
      return CALM_AFTER / 2;
    }
    Duration patience = observer.patience();
    if (!patience.isZero()) {
      boolean defers = inbox.waitedNanos(now) < patience.toNanos() && host.hasHastierWork(patience);
      return defers ? CALM_AFTER / 2 : 0;
    }
    return inbox.hasUrgent() || inbox.notifications() >= limit ? 0 : restedAt - now;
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
      boolean mayRest = outcome.unfinished().isEmpty() && observer.patience().isZero();
      restedAt = began + took + (mayRest ? Math.min(REST_FACTOR * took, LONGEST_REST) : 0);
      putBack(outcome.unfinished());
      if (outcome.blocked() && outcome.handled() == 0) {
        backOff(50);
      } else {
        setbacks = 0;
      }
    } catch (Run.Failure failure) {
      putBack(isolate(failure) && run.itemsFor(2) > 1 ? List.of() : batch);
    } catch (ConflictException e) {
      limit = Math.max(1, limit / 2);
      putBack(batch);
      backOff(100);
    } catch (RuntimeException e) {
      log.warn("Observer {} will try again: {}", observer.name(), e.getMessage(), e);
      putBack(batch);
      backOff(LONGEST_BACKOFF_MILLIS);
    }
  }

  /** Narrows down which cell the observer fails on, and returns true once it is set aside. */
  private boolean isolate(Run.Failure failure) throws InterruptedException {
    List<CellAddress> cells = failure.suspects.stream().map(Notification::cell).distinct().toList();
    limit = Math.max(1, cells.size() / 2);
    if (cells.size() != 1) {
      log.info("Observer {} failed on {} rows; splitting them", observer.name(), cells.size());
      return false;
    }
    CellAddress cell = cells.get(0);
    if (failures.merge(cell, 1, Integer::sum) < TRIES_BEFORE_SETTING_ASIDE) {
      backOff(100);
      return false;
    }
    try {
      host.setAside(observer, failure.suspects, failure.reason);
    } catch (RuntimeException e) {
      log.warn("Could not set {} aside yet", cell, e);
      backOff(LONGEST_BACKOFF_MILLIS);
      return false;
    }
    log.error("Observer {} keeps failing on {}; set aside", observer.name(), cell, failure.reason);
    failures.clear();
    return true;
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
