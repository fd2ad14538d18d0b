package dev.perk.percolator.internal.store;

import dev.perk.schema.CellAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/** One reading of the {@link Catalog}, and the keys under which its facts are stored. */
public final class Facts {
  /** Transactions that started before this may not commit. */
  public static final String COMMIT_FLOOR = "commit-floor";

  /** Every transaction that started before this has had all its locks settled. */
  public static final String SETTLED_BELOW = "settled-below";

  private static final String RETENTION = "retention-seconds ";
  private static final String OBSERVED = "observed ";
  private static final String BACKFILL = "backfill ";

  private final Map<String, Long> entries;
  private final Map<String, Duration> retentions = new TreeMap<>();
  private final Map<String, Set<String>> observed = new HashMap<>();

  Facts(Map<String, Long> entries) {
    this.entries = entries;
    entries.forEach(
        (key, value) -> {
          if (key.startsWith(RETENTION)) {
            retentions.put(key.substring(RETENTION.length()), Duration.ofSeconds(value));
          } else if (key.startsWith(OBSERVED)) {
            String[] parts = key.split(" ", 3);
            observed.computeIfAbsent(parts[1], table -> new HashSet<>()).add(parts[2]);
          }
        });
  }

  public static String retentionKey(String table) {
    return RETENTION + table;
  }

  /** Its value is the time at which the column was first observed. */
  public static String observedKey(String table, String column) {
    return OBSERVED + table + " " + column;
  }

  /** Its value is 1 until the rows from before the column was observed have been notified. */
  public static String backfillKey(String table, String column) {
    return BACKFILL + table + " " + column;
  }

  public static String partitionsKey(String queue) {
    return "partitions " + queue;
  }

  /** Snapshots before this may not read the table. */
  public static String readFloorKey(String table) {
    return "read-floor " + table;
  }

  /** Garbage collection has nothing more to do with the table's versions from before this. */
  public static String collectedKey(String table) {
    return "collected-below " + table;
  }

  public OptionalLong find(String key) {
    Long value = entries.get(key);
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }

  /** The fact's value, or 0. */
  public long get(String key) {
    return entries.getOrDefault(key, 0L);
  }

  /** Every transactional table in the namespace, with its retention. */
  public Map<String, Duration> tables() {
    return retentions;
  }

  public boolean isObserved(CellAddress cell) {
    return observed.getOrDefault(cell.table(), Set.of()).contains(cell.column());
  }

  public boolean awaitsBackfill() {
    return entries.entrySet().stream()
        .anyMatch(fact -> fact.getKey().startsWith(BACKFILL) && fact.getValue() == 1);
  }
}
