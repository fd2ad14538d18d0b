package dev.perk.tools.demo;

import dev.perk.observers.page.Pages;
import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.PercolatorException;
import dev.perk.serving.replica.DaemonThreads;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clerks who keep adding to the same few counters, so that the Conflicts page has something to
 * show.
 */
public final class Contention implements AutoCloseable {
  /** The row that most of them want. */
  public static final String HOT_ROW = "demo:/visits";

  private static final Logger log = LoggerFactory.getLogger(Contention.class);
  private static final Column<Long> COUNTER = Pages.DERIVED.column("counter", Codec.LONG);
  private static final List<String> OTHER_ROWS = List.of("demo:/likes", "demo:/orders");
  private static final int CLERKS = 5;
  private static final double HOT_SHARE = 0.6;

  // Bursts leave gaps in which Perk can see that it is idle.
  private static final long BETWEEN_BURSTS_MILLIS = 500;

  private final ScheduledExecutorService clerks =
      Executors.newScheduledThreadPool(CLERKS, DaemonThreads.named("clerk"));

  public Contention(Percolator percolator) {
    for (int clerk = 0; clerk < CLERKS; clerk++) {
      Future<?> unused =
          clerks.scheduleAtFixedRate(
              () -> addOne(percolator), 0, BETWEEN_BURSTS_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private static void addOne(Percolator percolator) {
    Random random = ThreadLocalRandom.current();
    String row =
        random.nextDouble() < HOT_SHARE
            ? HOT_ROW
            : OTHER_ROWS.get(random.nextInt(OTHER_ROWS.size()));
    try {
      percolator.transact(tx -> tx.set(row, COUNTER, tx.get(row, COUNTER).orElse(0L) + 1));
    } catch (PercolatorException e) {
      log.debug("A clerk gave up.", e);
    }
  }

  @Override
  public void close() {
    clerks.shutdown();
  }
}
