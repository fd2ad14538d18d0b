package dev.perk.tools.explain;

import dev.perk.observers.page.Pages;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Snapshot;
import dev.perk.percolator.SnapshotTooOldException;
import dev.perk.serving.web.Call;
import dev.perk.serving.web.HttpError;
import dev.perk.tools.cli.Moments;
import java.util.Optional;
import picocli.CommandLine.TypeConversionException;

/** Opens the pages as they were at a moment that a request names. */
public final class Past {
  private Past() {}

  /**
   * A snapshot at the parameter {@code at}, or else of the present. A time out of reach is a 400.
   */
  public static Snapshot snapshot(Percolator percolator, Call call) {
    Optional<String> typed = call.query("at");
    if (typed.isEmpty()) {
      return percolator.snapshot();
    }
    Snapshot snapshot;
    try {
      // Times are shown to the millisecond, and one that is copied should find its version.
      snapshot = percolator.snapshotAt(new Moments().convert(typed.get()).plusNanos(999_999));
    } catch (TypeConversionException | IllegalArgumentException e) {
      throw HttpError.badRequest(String.valueOf(e.getMessage()));
    }
    try {
      // Only a read finds out whether the versions of that time are still kept.
      var unused = snapshot.get("probe:/", Pages.PAGE);
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e instanceof SnapshotTooOldException
          ? HttpError.badRequest("The versions of " + typed.get() + " are no longer kept.")
          : e;
    }
  }
}
