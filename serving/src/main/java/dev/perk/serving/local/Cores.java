package dev.perk.serving.local;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Lets only a few searches of this process run at once. Were all that are admitted to compete for
 * the processors, nothing would be left with which to refuse the rest quickly.
 */
final class Cores {
  private static final Semaphore TURNS =
      new Semaphore(2 * Runtime.getRuntime().availableProcessors(), true);

  private Cores() {}

  static <T> T inTurn(Supplier<T> work) {
    TURNS.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      TURNS.release();
    }
  }
}
