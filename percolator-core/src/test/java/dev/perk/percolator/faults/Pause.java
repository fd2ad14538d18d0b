package dev.perk.percolator.faults;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Holds calls until it is closed, as a long garbage collection or a stopped process would. */
public final class Pause implements Fault, AutoCloseable {
  private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
  private final CompletableFuture<Boolean> resumed = new CompletableFuture<>();

  @Override
  public void strike(Call call, Runnable send) {
    reached.complete(true);
    resumed.join();
    send.run();
  }

  /** Starts work on a thread of its own, and returns once a call is being held. */
  public CompletableFuture<Void> holding(Runnable work) {
    CompletableFuture<Void> done = CompletableFuture.runAsync(work, r -> new Thread(r).start());
    awaitReached();
    return done;
  }

  public void awaitReached() {
    reached.orTimeout(30, TimeUnit.SECONDS).join();
  }

  public void resume() {
    resumed.complete(true);
  }

  @Override
  public void close() {
    resume();
  }
}
