package dev.perk.observers.fetch.frontier;

import dev.perk.observers.fetch.scope.Trail;
import dev.perk.percolator.FieldReader;
import dev.perk.percolator.FieldWriter;

/**
 * Counts of URLs in scope.
 *
 * @param queued those that are due whatever the time
 * @param fetched those that have had an answer
 * @param failing those whose last visit failed
 * @param filters those that combine filters
 */
public record Tally(long known, long queued, long fetched, long failing, long filters) {
  public static final Tally ZERO = new Tally(0, 0, 0, 0, 0);

  static Tally of(Entry entry) {
    return entry.status() == Status.OUT_OF_SCOPE
        ? ZERO
        : new Tally(
            1,
            entry.slot().lane().isReady() ? 1 : 0,
            entry.status().wasFetched() ? 1 : 0,
            entry.history().failures() > 0 ? 1 : 0,
            entry.lead().trail().sign() == Trail.Sign.FILTER ? 1 : 0);
  }

  public Tally plus(Tally other) {
    return add(other, 1);
  }

  Tally minus(Tally other) {
    return add(other, -1);
  }

  private Tally add(Tally other, int sign) {
    return new Tally(
        known + sign * other.known,
        queued + sign * other.queued,
        fetched + sign * other.fetched,
        failing + sign * other.failing,
        filters + sign * other.filters);
  }

  void write(FieldWriter out) {
    out.number(known).number(queued).number(fetched).number(failing).number(filters);
  }

  static Tally read(FieldReader in) {
    return new Tally(in.number(), in.number(), in.number(), in.number(), in.number());
  }
}
