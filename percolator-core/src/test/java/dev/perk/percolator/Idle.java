package dev.perk.percolator;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Waits that poll often, since tests do many of them. */
public final class Idle {
  private Idle() {}

  public static void await(Percolator percolator) {
    await(percolator::isIdle);
  }

  public static void await(Callable<Boolean> condition) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(45))
        .until(condition);
  }
}
