package dev.perk.percolator;

/** Garbage collection has passed this snapshot, so it can no longer read or commit. */
public final class SnapshotTooOldException extends PercolatorException {
  private static final long serialVersionUID = 1L;

  public SnapshotTooOldException(String message) {
    super(message);
  }
}
