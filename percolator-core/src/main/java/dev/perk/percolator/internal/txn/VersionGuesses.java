package dev.perk.percolator.internal.txn;

import dev.perk.schema.CellAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Guesses whether a cell that is written without being read already has versions. Most columns are
 * either always inserted or always updated, and a right guess saves a read. A wrong one only costs
 * a second try.
 */
final class VersionGuesses {
  private static final int CONVINCING_STREAK = 32;

  private record ColumnName(String table, String column) {}

  // Positive for a run of cells with versions, and negative for a run without.
  private final Map<ColumnName, Integer> streaks = new ConcurrentHashMap<>();

  @Nullable Boolean guess(CellAddress cell) {
    int streak = streaks.getOrDefault(new ColumnName(cell.table(), cell.column()), 0);
    return Math.abs(streak) < CONVINCING_STREAK ? null : streak > 0;
  }

  void learn(CellAddress cell, boolean hadVersions) {
    streaks.merge(
        new ColumnName(cell.table(), cell.column()),
        hadVersions ? 1 : -1,
        (streak, step) ->
            streak * step < 0 ? step : step * Math.min(Math.abs(streak) + 1, CONVINCING_STREAK));
  }
}
