package dev.perk.percolator;

/** A write passed one of the limits in {@link Transaction}. Nothing has reached the store. */
public final class TransactionTooLargeException extends PercolatorException {
  private static final long serialVersionUID = 1L;

  public TransactionTooLargeException(String message) {
    super(message);
  }
}
