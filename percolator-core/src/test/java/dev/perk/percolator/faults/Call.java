package dev.perk.percolator.faults;

import dev.perk.percolator.internal.store.Catalog;
import dev.perk.percolator.internal.store.CellStore.Condition;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.percolator.internal.store.CellStore.Read;
import dev.perk.schema.CellState;
import dev.perk.schema.Family;
import dev.perk.schema.StateEncoding;
import java.util.List;

/** One call that a process makes to HBase. A read or a scan has no edits. */
public record Call(String table, List<Read> reads, List<Condition> conditions, List<Edit> edits) {
  public boolean isCatalog() {
    return table.equals(Catalog.TABLE);
  }

  public boolean isWrite() {
    return !edits.isEmpty();
  }

  public boolean locks(String row) {
    return puts(row, CellState.Lock.class);
  }

  public boolean commits(String row) {
    return puts(row, CellState.Commit.class);
  }

  /** Whether the calling thread's name begins so. */
  public boolean isMadeBy(String thread) {
    return Thread.currentThread().getName().startsWith(thread);
  }

  /** Whether it puts such a state on a row that begins with the prefix. */
  private boolean puts(String prefix, Class<? extends CellState> kind) {
    return !isCatalog()
        && edits.stream()
            .filter(edit -> edit.action() == Edit.Action.PUT && edit.family() == Family.STATE)
            .filter(edit -> edit.cell().row().startsWith(prefix))
            .anyMatch(edit -> kind.isInstance(StateEncoding.decode(0, edit.value())));
  }
}
