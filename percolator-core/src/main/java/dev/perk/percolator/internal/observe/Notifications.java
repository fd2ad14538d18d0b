package dev.perk.percolator.internal.observe;

import dev.perk.percolator.Column;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.percolator.internal.store.CellStore.RawCell;
import dev.perk.percolator.internal.store.CellStore.Sweep;
import dev.perk.percolator.internal.txn.Compactions;
import dev.perk.percolator.internal.txn.Protocol;
import dev.perk.schema.Family;
import dev.perk.schema.Notification;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The notifications in the store. They have a family of their own, so a scan reads nothing else.
 */
final class Notifications {
  private final Protocol.Parts parts;
  private final Compactions compactions;

  Notifications(Protocol.Parts parts, Compactions compactions) {
    this.parts = parts;
    this.compactions = compactions;
  }

  /** Visits each table's notifications until the visitor returns false. */
  void scanAll(Predicate<Notification> visitor) {
    for (String table : parts.catalog().read().tables().keySet()) {
      parts
          .store()
          .scan(
              Sweep.of(table, Family.NOTIFY, 0, Long.MAX_VALUE), raw -> visitor.test(decode(raw)));
    }
  }

  List<Notification> inRange(Column<?> column, RowRange rows, int rowLimit) {
    List<Notification> found = new ArrayList<>();
    parts
        .store()
        .scan(
            new Sweep(
                column.table().name(),
                Family.NOTIFY,
                column.name(),
                rows,
                0,
                Long.MAX_VALUE,
                Integer.MAX_VALUE,
                rowLimit),
            raw -> found.add(decode(raw)));
    return found;
  }

  /** Stores notifications that belong to no transaction. */
  void put(List<Notification> notifications) {
    parts
        .groups()
        .write(
            notifications.stream()
                .map(n -> Edit.put(n.cell(), Family.NOTIFY, n.writerTs(), n.encode()))
                .toList());
  }

  /** Deletes exactly these versions, and so never a later writer's. */
  void clear(List<Notification> notifications) {
    parts
        .groups()
        .write(
            notifications.stream()
                .map(n -> Edit.deleteVersion(n.cell(), Family.NOTIFY, n.writerTs()))
                .toList());
    notifications.forEach(n -> compactions.deleted(n.cell().table(), Family.NOTIFY, 1));
  }

  private static Notification decode(RawCell raw) {
    return Notification.decode(raw.cell(), raw.timestamp(), raw.value());
  }
}
