package dev.perk.observers.shard;

import dev.perk.observers.page.Outlet;
import dev.perk.observers.page.Url;
import dev.perk.percolator.Transaction;
import java.util.function.LongSupplier;

/**
 * Decides whether a page that is new to the index goes to its shard at once.
 *
 * <p>In a flood, most of a page's anchors are still to come, and it would be indexed twice. So past
 * a steady rate, new pages take the way of changed anchors, which opens at the next lull. Pushed
 * pages never wait. Safe for many threads.
 */
public final class Admission implements Outlet {
  private static final int BURST = 200;
  private static final long NANOS_PER_PAGE = 1_000_000_000 / 20;

  private final LongSupplier nanoClock;
  private long spentUntil;

  public Admission(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.spentUntil = nanoClock.getAsLong();
  }

  @Override
  public void send(Transaction tx, Url url) {
    if (tx.isUrgent() || admitsOneMore()) {
      ShardStage.refresh(tx, url);
    } else {
      Relinking.anchorsChanged(tx, url);
    }
  }

  synchronized boolean admitsOneMore() {
    long now = nanoClock.getAsLong();
    long owed = Math.max(0, spentUntil - now);
    if (owed >= BURST * NANOS_PER_PAGE) {
      return false;
    }
    spentUntil = now + owed + NANOS_PER_PAGE;
    return true;
  }
}
