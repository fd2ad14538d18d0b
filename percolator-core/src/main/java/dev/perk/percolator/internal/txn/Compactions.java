package dev.perk.percolator.internal.txn;

import dev.perk.percolator.StoreUnavailableException;
import dev.perk.percolator.internal.store.CellStore;
import dev.perk.schema.Family;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks HBase to compact a family once enough of it has been deleted. Until then the space stays
 * taken and every scan wades through the markers, and by itself HBase does this once a week.
 */
public final class Compactions {
  private static final Logger log = LoggerFactory.getLogger(Compactions.class);

  // Only pending notifications survive a compaction of their family, so it is cheap to do often.
  private static final long NOTIFICATIONS_WORTH_COMPACTING = 10_000;
  private static final long BYTES_WORTH_COMPACTING = 8 << 20;
  // A compaction rewrites all that lives, so in a large table it must wait for more garbage.
  private static final int TABLE_BYTES_PER_DEAD_BYTE = 4;
  private static final int TYPICAL_STATE_BYTES = 100;
  private static final int TYPICAL_DATA_BYTES = 4000;

  private record Store(String table, Family family) {}

  private final CellStore store;
  private final Map<Store, Long> deletes = new ConcurrentHashMap<>();

  public Compactions(CellStore store) {
    this.store = store;
  }

  public void deleted(String table, Family family, long count) {
    deletes.merge(new Store(table, family), count, Long::sum);
  }

  public void requestThoseDue() {
    deletes.forEach(
        (key, count) -> {
          try {
            if (isDue(key, count)) {
              deletes.remove(key);
              store.compact(key.table(), key.family());
            }
          } catch (StoreUnavailableException e) {
            deletes.remove(key);
            log.warn("Leaving the compaction of {} to HBase's own schedule", key, e);
          }
        });
  }

  private boolean isDue(Store key, long count) {
    if (key.family() == Family.NOTIFY) {
      return count >= NOTIFICATIONS_WORTH_COMPACTING;
    }
    long bytes = count * (key.family() == Family.DATA ? TYPICAL_DATA_BYTES : TYPICAL_STATE_BYTES);
    return bytes >= BYTES_WORTH_COMPACTING
        && bytes * TABLE_BYTES_PER_DEAD_BYTE >= store.sizeOf(key.table());
  }
}
