package dev.perk.percolator.internal.observe;

import dev.perk.percolator.Column;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.internal.store.CellStore.Sweep;
import dev.perk.percolator.internal.store.Facts;
import dev.perk.percolator.internal.txn.Protocol;
import dev.perk.percolator.internal.txn.States;
import dev.perk.schema.CellState;
import dev.perk.schema.Change;
import dev.perk.schema.Family;
import dev.perk.schema.Notification;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Notifies a new observer of the rows that were written before it existed. After a crash it starts
 * again, and the acknowledgments stop any row from being handled twice.
 */
final class Backfill {
  private static final int ROWS_PER_WRITE = 1000;

  private Backfill() {}

  static boolean isPending(Protocol protocol, Column<?> column) {
    return protocol.parts().catalog().current().get(keyOf(column)) == 1;
  }

  /** Every writer must know by now that the column is observed. */
  static void run(Protocol protocol, Notifications notifications, Column<?> column) {
    Protocol.Parts parts = protocol.parts();
    List<Notification> some = new ArrayList<>();
    parts
        .store()
        .scan(
            new Sweep(
                column.table().name(),
                Family.STATE,
                column.name(),
                RowRange.all(),
                0,
                Long.MAX_VALUE,
                1,
                0),
            raw -> {
              CellState state = States.decode(raw);
              if (state instanceof CellState.Lock lock) {
                // One for that writer, and one for the value beneath in case it rolls back.
                some.add(new Notification(raw.cell(), lock.startTs(), false, lock.primary()));
                some.add(new Notification(raw.cell(), lock.startTs() - 1, false, null));
              } else if (!isDelete(state)) {
                some.add(new Notification(raw.cell(), state.startTs() - 1, false, null));
              }
              if (some.size() >= ROWS_PER_WRITE) {
                notifications.put(some);
                some.clear();
              }
              return true;
            });
    notifications.put(some);
    // Taken as a commit's, so that nobody trusts a scan from before these notifications.
    parts.catalog().set(Map.of(keyOf(column), 0L), parts.timestamps().nextForCommit());
  }

  private static boolean isDelete(CellState state) {
    return state instanceof CellState.Commit commit && commit.change().kind() == Change.Kind.DELETE;
  }

  private static String keyOf(Column<?> column) {
    return Facts.backfillKey(column.table().name(), column.name());
  }
}
