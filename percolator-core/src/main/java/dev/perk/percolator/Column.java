package dev.perk.percolator;

/** A typed column of a {@link Table}. Declare it once, as a constant. */
public final class Column<T> {
  private final Table table;
  private final String name;
  private final Codec<T> codec;
  private final boolean cached;

  Column(Table table, String name, Codec<T> codec, boolean cached) {
    this.table = table;
    this.name = name;
    this.codec = codec;
    this.cached = cached;
  }

  /**
   * This column, with its long values kept decoded in memory. Each read still asks HBase which
   * version it sees, so the cache is never stale. Threads share the values: they must be immutable.
   */
  public Column<T> cached() {
    return new Column<>(table, name, codec, true);
  }

  public Table table() {
    return table;
  }

  public String name() {
    return name;
  }

  public Codec<T> codec() {
    return codec;
  }

  public boolean isCached() {
    return cached;
  }

  @Override
  public String toString() {
    return table + "." + name;
  }
}
