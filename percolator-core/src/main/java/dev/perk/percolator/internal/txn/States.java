package dev.perk.percolator.internal.txn;

import dev.perk.percolator.PercolatorException;
import dev.perk.percolator.internal.store.CellStore;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.percolator.internal.store.CellStore.RawCell;
import dev.perk.percolator.internal.store.CellStore.Read;
import dev.perk.schema.CellAddress;
import dev.perk.schema.CellState;
import dev.perk.schema.Family;
import dev.perk.schema.StateEncoding;
import java.util.List;
import java.util.Optional;

/** Reads and writes {@link CellState}s as raw cells. */
public final class States {
  private States() {}

  public static CellState decode(RawCell raw) {
    try {
      return StateEncoding.decode(raw.timestamp(), raw.value());
    } catch (IllegalArgumentException e) {
      throw new PercolatorException(
          "%s holds a version at %d that no transaction wrote (%s); delete it in the HBase shell."
              .formatted(raw.cell(), raw.timestamp(), e.getMessage()),
          e);
    }
  }

  static Edit put(CellAddress cell, CellState state) {
    return Edit.put(cell, Family.STATE, state.startTs(), StateEncoding.encode(state));
  }

  /** What one transaction has left on a cell. */
  public static Optional<CellState> of(CellStore store, CellAddress cell, long startTs) {
    return of(store, List.of(cell), startTs).get(0);
  }

  static List<Optional<CellState>> of(CellStore store, List<CellAddress> cells, long startTs) {
    return read(store, cells.stream().map(c -> Read.exactly(c, Family.STATE, startTs)).toList());
  }

  public static List<Optional<CellState>> newest(CellStore store, List<CellAddress> cells) {
    return read(store, cells.stream().map(Read::newest).toList());
  }

  static List<Optional<CellState>> read(CellStore store, List<Read> reads) {
    return store.read(reads).stream()
        .map(versions -> versions.stream().findFirst().map(States::decode))
        .toList();
  }
}
