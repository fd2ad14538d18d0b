package dev.perk.percolator;

/**
 * Contact was lost at the moment of commit. The transaction took effect wholly or not at all, and
 * only a later read can tell which, so it is never retried for you.
 */
public final class CommitUnknownException extends PercolatorException {
  private static final long serialVersionUID = 1L;

  public CommitUnknownException(long transaction, Throwable cause) {
    super("It is unknown whether transaction " + transaction + " committed.", cause);
  }
}
