package dev.perk.percolator.faults;

import java.util.concurrent.atomic.AtomicInteger;

/** Lets a number of calls through, after which the process never reaches HBase again. */
public final class Crash implements Fault {
  private final AtomicInteger callsLeft;
  private final boolean losesLastReply;
  private volatile boolean happened;

  private Crash(int calls, boolean losesLastReply) {
    this.callsLeft = new AtomicInteger(calls);
    this.losesLastReply = losesLastReply;
  }

  public static Crash afterCalls(int calls) {
    return new Crash(calls, false);
  }

  /** The next call after these takes effect too, but the process never hears so. */
  public static Crash duringTheCallAfter(int calls) {
    return new Crash(calls, true);
  }

  @Override
  public void strike(Call call, Runnable send) {
    // The catalog is read by the clock, so its calls are no steps of the protocol.
    if (call.isCatalog() && !happened) {
      send.run();
      return;
    }
    int left = callsLeft.getAndDecrement();
    happened |= left <= 0;
    (left > 0 ? NONE : left == 0 && losesLastReply ? LOST_REPLY : OUTAGE).strike(call, send);
  }

  public boolean happened() {
    return happened;
  }
}
