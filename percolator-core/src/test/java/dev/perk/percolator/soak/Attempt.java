package dev.perk.percolator.soak;

import java.util.List;
import java.util.Set;

/**
 * What one client saw of one transaction. Each cell holds a list, to which a writer appends its own
 * id, so that a value tells the whole order of the writes before it.
 *
 * @param began a tick of a clock that all clients share, from before it began
 * @param ended a tick from after it returned
 */
record Attempt(
    long id, long began, long ended, Ending ending, List<Seen> reads, Set<String> appendedTo) {
  /** What the client was told. */
  enum Ending {
    COMMITTED,
    ABORTED,
    UNKNOWN
  }

  /** One read, made before the transaction wrote anything. */
  record Seen(String row, List<Long> list) {}
}
