package dev.perk.percolator.internal.observe;

import dev.perk.percolator.CommitUnknownException;
import dev.perk.percolator.ConflictException;
import dev.perk.percolator.SnapshotTooOldException;
import dev.perk.percolator.StoreUnavailableException;
import dev.perk.schema.Notification;
import java.util.List;

/** Tells an observer's own failures from those that pass by themselves. */
final class Blame {
  private Blame() {}

  /** The exception to throw for a failed run. Observers may have wrapped the library's own. */
  static RuntimeException assign(Throwable failure, List<Notification> suspects) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ConflictException
          || cause instanceof StoreUnavailableException
          || cause instanceof CommitUnknownException
          || cause instanceof SnapshotTooOldException) {
        return (RuntimeException) cause;
      }
    }
    return new Run.Failure(suspects, failure);
  }
}
