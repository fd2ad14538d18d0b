package dev.perk.percolator.faults;

import dev.perk.percolator.internal.store.CellStore;
import dev.perk.schema.CellAddress;
import dev.perk.schema.Family;
import java.util.List;
import java.util.function.Predicate;

/** The real store, for a test to change one method of. */
public class ForwardingStore implements CellStore {
  private final CellStore real;

  public ForwardingStore(CellStore real) {
    this.real = real;
  }

  @Override
  public List<List<RawCell>> read(List<Read> requests) {
    return real.read(requests);
  }

  @Override
  public void scan(Sweep sweep, Predicate<RawCell> visitor) {
    real.scan(sweep, visitor);
  }

  @Override
  public boolean apply(List<Condition> conditions, List<Edit> edits) {
    return real.apply(conditions, edits);
  }

  @Override
  public Object regionOf(CellAddress cell) {
    return real.regionOf(cell);
  }

  @Override
  public void compact(String table, Family family) {
    real.compact(table, family);
  }

  @Override
  public long sizeOf(String table) {
    return real.sizeOf(table);
  }
}
