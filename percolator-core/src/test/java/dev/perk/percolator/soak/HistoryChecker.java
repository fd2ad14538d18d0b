package dev.perk.percolator.soak;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks a history for snapshot isolation in real-time order. It knows only what clients saw and
 * what the store holds in the end, and none of the library's timestamps.
 */
final class HistoryChecker {
  /** What can be wrong. */
  enum Kind {
    /** A committed write is missing or doubled, or its writer did not see the one before it. */
    LOST_UPDATE,
    /** Someone saw a write that did not commit. */
    DIRTY_READ,
    /** Someone saw part of a transaction. */
    FRACTURED_READ,
    NON_REPEATABLE_READ,
    /** A snapshot lacks a commit that had returned before it began. */
    STALE_READ,
    /** There is no order of commits of which every snapshot is a beginning. */
    READ_SKEW
  }

  record Anomaly(Kind kind, String evidence) {}

  private final Map<Long, Attempt> attempts = new LinkedHashMap<>();
  private final Map<String, List<Long>> finalLists;
  private final Set<Long> committed = new HashSet<>();
  private final List<Anomaly> found = new ArrayList<>();
  private final Precedence order = new Precedence();

  private HistoryChecker(Collection<Attempt> history, Map<String, List<Long>> finalLists) {
    history.forEach(attempt -> attempts.put(attempt.id(), attempt));
    this.finalLists = finalLists;
    finalLists.values().forEach(committed::addAll);
  }

  static List<Anomaly> check(Collection<Attempt> history, Map<String, List<Long>> finalLists) {
    HistoryChecker checker = new HistoryChecker(history, finalLists);
    for (Attempt attempt : history) {
      checker.checkWrites(attempt);
      checker.checkReads(attempt);
    }
    List<String> knot = checker.order.cycle();
    if (!knot.isEmpty()) {
      checker.report(Kind.READ_SKEW, "each must precede the next: %s", knot);
    }
    return checker.found;
  }

  private void checkWrites(Attempt writer) {
    order.add(start(writer.id()), commit(writer.id()));
    boolean tookEffect = committed.contains(writer.id());
    if (writer.ending() == Attempt.Ending.ABORTED && tookEffect) {
      report(Kind.DIRTY_READ, "%s was refused, yet its write is there", writer);
    } else if (writer.ending() == Attempt.Ending.COMMITTED || tookEffect) {
      for (String row : writer.appendedTo()) {
        if (Collections.frequency(finalList(row), writer.id()) != 1) {
          report(Kind.LOST_UPDATE, "%s ends as %s after %s", row, finalList(row), writer);
        }
      }
    }
  }

  private void checkReads(Attempt reader) {
    Map<String, List<Long>> byRow = new HashMap<>();
    for (Attempt.Seen read : reader.reads()) {
      List<Long> earlier = byRow.putIfAbsent(read.row(), read.list());
      if (earlier != null && !earlier.equals(read.list())) {
        report(Kind.NON_REPEATABLE_READ, "%s changed under %s", read.row(), reader);
      }
    }
    byRow.forEach(
        (row, list) -> {
          List<Long> whole = finalList(row);
          if (list.size() <= whole.size() && whole.subList(0, list.size()).equals(list)) {
            checkNothingIsMissing(reader, row, list.size());
            checkWholeness(reader, list, byRow);
          } else if (list.stream().anyMatch(this::neverCommitted)) {
            report(Kind.DIRTY_READ, "%s ends as %s, unlike what %s saw", row, whole, reader);
          } else {
            report(Kind.LOST_UPDATE, "%s ends as %s, unlike what %s saw", row, whole, reader);
          }
        });
  }

  private boolean neverCommitted(long id) {
    return !committed.contains(id) && attempts.get(id).ending() != Attempt.Ending.COMMITTED;
  }

  private void checkNothingIsMissing(Attempt reader, String row, int seen) {
    List<Long> whole = finalList(row);
    if (seen > 0) {
      order.add(commit(whole.get(seen - 1)), start(reader.id()));
    }
    if (seen < whole.size()) {
      order.add(start(reader.id()), commit(whole.get(seen)));
    }
    if (whole.indexOf(reader.id()) > seen) {
      report(Kind.LOST_UPDATE, "%s wrote over a version of %s that it had not seen", reader, row);
    }
    for (long missed : whole.subList(seen, whole.size())) {
      Attempt writer = attempts.get(missed);
      if (writer.ending() == Attempt.Ending.COMMITTED && writer.ended() < reader.began()) {
        report(Kind.STALE_READ, "%s missed %s", reader, writer);
      }
    }
  }

  private void checkWholeness(Attempt reader, List<Long> seen, Map<String, List<Long>> byRow) {
    for (long writer : seen) {
      for (String other : attempts.get(writer).appendedTo()) {
        if (byRow.containsKey(other) && !byRow.get(other).contains(writer)) {
          report(Kind.FRACTURED_READ, "%s saw %d, but not in %s", reader, writer, other);
        }
      }
    }
  }

  private List<Long> finalList(String row) {
    return finalLists.getOrDefault(row, List.of());
  }

  private static String start(long id) {
    return "start of " + id;
  }

  private static String commit(long id) {
    return "commit of " + id;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void report(Kind kind, String evidence, Object... details) {
    found.add(new Anomaly(kind, evidence.formatted(details)));
  }
}
