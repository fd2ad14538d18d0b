package dev.perk.percolator;

import dev.perk.percolator.internal.observe.Watched;
import dev.perk.percolator.internal.store.Facts;
import dev.perk.percolator.internal.txn.Protocol;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Records a process's tables and observed columns in the catalog, where they bind every process.
 */
final class Registration {
  private Registration() {}

  /** Returns once every writer notifies these observers. */
  static void register(
      Protocol.Parts parts,
      Collection<Table> tables,
      Set<String> justCreated,
      List<Observer> observers)
      throws InterruptedException {
    Facts facts = parts.catalog().read();
    long now = parts.timestamps().next();
    Map<String, Long> changes = new HashMap<>();
    for (Table table : tables) {
      String key = Facts.retentionKey(table.name());
      long seconds = table.retention().plusNanos(999_999_999).toSeconds();
      long stored = facts.find(key).orElse(-1);
      if (stored != seconds && (stored < 0 || table.replacesRetention())) {
        changes.put(key, seconds);
      }
    }
    boolean onlyNewTables = true;
    boolean bindsOthers = false;
    for (Observer observer : observers) {
      Watched watched = Watched.by(observer);
      String key = Facts.observedKey(watched.table(), watched.name());
      if (observer.trigger() instanceof Observer.OnColumn && facts.find(key).isEmpty()) {
        changes.put(key, now);
        bindsOthers = true;
        onlyNewTables &= justCreated.contains(watched.table());
        if (observer.backfills()
            && !(justCreated.contains(watched.table()) && parts.members().isAloneNow())) {
          changes.put(Facts.backfillKey(watched.table(), watched.name()), 1L);
        }
      }
    }
    parts.catalog().set(changes, now);
    // A process that has lost its session can still write, but not to a table made a moment ago.
    // One that joins after this question reads the catalog after our change.
    if (bindsOthers && !(onlyNewTables && parts.members().isAloneNow())) {
      Thread.sleep(parts.catalog().lease().toMillis() + 1);
    }
  }
}
