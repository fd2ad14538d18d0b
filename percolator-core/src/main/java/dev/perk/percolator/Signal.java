package dev.perk.percolator;

/**
 * A weak notification: a way to say "look at this row" that writes no cell, and so conflicts with
 * nothing. Signals to one row coalesce. After each, its observer runs at least once on a snapshot
 * that includes the signalling transaction.
 */
public final class Signal {
  private final Table table;
  private final String name;

  Signal(Table table, String name) {
    this.table = table;
    this.name = name;
  }

  public Table table() {
    return table;
  }

  public String name() {
    return name;
  }

  @Override
  public String toString() {
    return table + "." + name;
  }
}
