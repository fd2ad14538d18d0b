package dev.perk.percolator.internal.store;

import dev.perk.percolator.PercolatorException;
import dev.perk.percolator.internal.store.CellStore.Condition;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.percolator.internal.store.CellStore.Read;
import dev.perk.schema.CellAddress;
import dev.perk.schema.Family;
import java.util.List;

/**
 * An old HBase ignores an endpoint call's conditions and writes anyway, so we try before we trust.
 */
public final class ConditionProof {
  private ConditionProof() {}

  /** Throws unless a false condition blocks a write and a true one lets it through. */
  public static void check(CellStore store, long uniqueTimestamp) {
    CellAddress neverWritten = new CellAddress(Catalog.TABLE, "proof", "never-written");
    CellAddress probe = new CellAddress(Catalog.TABLE, "proof", "probe");
    List<Edit> write = List.of(Edit.put(probe, Family.STATE, uniqueTimestamp, new byte[] {1}));
    List<Edit> erase = List.of(Edit.deleteVersion(probe, Family.STATE, uniqueTimestamp));
    boolean refused = !store.apply(List.of(Condition.lockedAt(neverWritten, 1)), write);
    boolean blocked =
        store.read(List.of(Read.exactly(probe, Family.STATE, uniqueTimestamp))).get(0).isEmpty();
    boolean passed = store.apply(List.of(Condition.writable(neverWritten, false, 1)), erase);
    if (!refused || !blocked || !passed) {
      throw new PercolatorException(
          "This HBase does not honour the conditions of a multi-row mutation; use 2.5 or later.");
    }
  }
}
