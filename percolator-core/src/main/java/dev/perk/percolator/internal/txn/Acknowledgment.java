package dev.perk.percolator.internal.txn;

import dev.perk.percolator.Codec;
import dev.perk.percolator.internal.txn.SnapshotRead.Found;
import dev.perk.schema.CellAddress;
import dev.perk.schema.CellState;

/**
 * How far a column's observer has come in one row. Versions are their writers' start timestamps.
 *
 * @param current the version that the snapshot sees, or 0 if there is none
 * @param seen the version that the last committed run saw, or 0
 */
public record Acknowledgment(long current, long seen) {
  /** Stored as {@code seen} to force a run. */
  static final long RUN_AGAIN = -1;

  // No declared column can have a '~' in its name.
  static CellAddress cellOf(CellAddress observed) {
    return new CellAddress(observed.table(), observed.row(), observed.column() + "~ack");
  }

  static Acknowledgment of(Found observed, Found acknowledgment) {
    CellState.Commit change = observed.commit();
    CellState.Commit seen = acknowledgment.commit();
    return new Acknowledgment(
        change == null ? 0 : change.startTs(),
        seen == null ? 0 : Codec.LONG.decode(seen.change().inline()));
  }
}
