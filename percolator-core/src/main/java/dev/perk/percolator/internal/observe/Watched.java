package dev.perk.percolator.internal.observe;

import dev.perk.percolator.Column;
import dev.perk.percolator.Observer;
import dev.perk.schema.CellAddress;

/** The table and the name under which an observer's notifications are stored. */
public record Watched(String table, String name) {
  public static Watched by(Observer observer) {
    if (observer.trigger() instanceof Observer.OnSignal on) {
      return new Watched(on.signal().table().name(), on.signal().name());
    }
    Column<?> column =
        observer.trigger() instanceof Observer.OnColumn on
            ? on.column()
            : ((Observer.OnQueue<?>) observer.trigger()).queue().column();
    return new Watched(column.table().name(), column.name());
  }

  static Watched at(CellAddress cell) {
    return new Watched(cell.table(), cell.column());
  }
}
