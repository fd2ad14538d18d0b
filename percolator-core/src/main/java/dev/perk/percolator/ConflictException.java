package dev.perk.percolator;

/** A transaction lost to another and wrote nothing. Run it again from the start. */
public final class ConflictException extends PercolatorException {
  private static final long serialVersionUID = 1L;

  /** How it lost. */
  public enum Kind {
    /** The other transaction was committing the cell. */
    LOCKED,
    /** The other transaction wrote the cell after this one started. */
    OVERTAKEN,
    /** Another process took this one for dead; the two transactions are the same. */
    ROLLED_BACK,
    /** The column gained an observer during the commit; the two transactions are the same. */
    NEWLY_OBSERVED
  }

  private final Kind kind;
  private final String table;
  private final String row;
  private final String column;
  private final long transaction;
  private final long otherTransaction;

  public ConflictException(
      Kind kind, String table, String row, String column, long transaction, long otherTransaction) {
    super(
        "Transaction %d could not write %s[%s].%s: %s."
            .formatted(transaction, table, row, column, reason(kind, otherTransaction)));
    this.kind = kind;
    this.table = table;
    this.row = row;
    this.column = column;
    this.transaction = transaction;
    this.otherTransaction = otherTransaction;
  }

  private static String reason(Kind kind, long other) {
    return switch (kind) {
      case LOCKED -> "transaction " + other + " holds its lock";
      case OVERTAKEN -> "transaction " + other + " got there first";
      case ROLLED_BACK -> "another process took it for dead and rolled it back";
      case NEWLY_OBSERVED -> "the column has just gained an observer";
    };
  }

  public Kind kind() {
    return kind;
  }

  public String table() {
    return table;
  }

  public String row() {
    return row;
  }

  public String column() {
    return column;
  }

  /** The loser's start timestamp. */
  public long transaction() {
    return transaction;
  }

  /** The winner's start timestamp. */
  public long otherTransaction() {
    return otherTransaction;
  }
}
