package dev.perk.percolator.soak;

import static dev.perk.percolator.soak.Attempt.Ending.ABORTED;
import static dev.perk.percolator.soak.Attempt.Ending.COMMITTED;
import static dev.perk.percolator.soak.Attempt.Ending.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.perk.percolator.soak.Attempt.Seen;
import dev.perk.percolator.soak.HistoryChecker.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The smallest history of each anomaly. Transactions overlap in time unless a test says not. */
class HistoryCheckerTest {
  private final List<Attempt> history = new ArrayList<>();

  @Test
  void writeSkewIsAllowed() {
    attempt(1, COMMITTED, Set.of("x"), saw("x"), saw("y"));
    attempt(2, COMMITTED, Set.of("y"), saw("x"), saw("y"));
    assertThat(anomalies(saw("x", 1), saw("y", 2))).isEmpty();
  }

  @Test
  void anUnknownCommitMayGoEitherWayButNotBoth() {
    attempt(1, UNKNOWN, Set.of("x", "y"), saw("x"), saw("y"));
    assertThat(anomalies()).isEmpty();
    assertThat(anomalies(saw("x", 1), saw("y", 1))).isEmpty();
    assertThat(anomalies(saw("x", 1))).containsExactly(Kind.LOST_UPDATE);
  }

  @Test
  void lostUpdate() {
    attempt(1, COMMITTED, Set.of("x"), saw("x"));
    attempt(2, COMMITTED, Set.of("x"), saw("x"));
    assertThat(anomalies(saw("x", 2))).containsExactly(Kind.LOST_UPDATE);
  }

  @Test
  void dirtyRead() {
    attempt(1, ABORTED, Set.of("x"), saw("x"));
    attempt(2, COMMITTED, Set.of(), saw("x", 1));
    assertThat(anomalies()).containsExactly(Kind.DIRTY_READ);
  }

  @Test
  void fracturedRead() {
    attempt(1, COMMITTED, Set.of("x", "y"), saw("x"), saw("y"));
    attempt(2, COMMITTED, Set.of(), saw("x", 1), saw("y"));
    assertThat(anomalies(saw("x", 1), saw("y", 1))).contains(Kind.FRACTURED_READ);
  }

  @Test
  void nonRepeatableRead() {
    attempt(1, COMMITTED, Set.of("x"), saw("x"));
    attempt(2, COMMITTED, Set.of(), saw("x"), saw("x", 1));
    assertThat(anomalies(saw("x", 1))).containsExactly(Kind.NON_REPEATABLE_READ);
  }

  @Test
  void readSkewThatSeesAnEffectWithoutItsCause() {
    attempt(1, COMMITTED, Set.of("x"), saw("x"));
    attempt(2, COMMITTED, Set.of("y"), saw("x", 1), saw("y"));
    attempt(3, COMMITTED, Set.of(), saw("x"), saw("y", 2));
    assertThat(anomalies(saw("x", 1), saw("y", 2))).containsExactly(Kind.READ_SKEW);
  }

  @Test
  void twoReadersThatDisagreeOnTheOrder() {
    attempt(1, COMMITTED, Set.of("x"), saw("x"));
    attempt(2, COMMITTED, Set.of("y"), saw("y"));
    attempt(3, COMMITTED, Set.of(), saw("x", 1), saw("y"));
    attempt(4, COMMITTED, Set.of(), saw("x"), saw("y", 2));
    assertThat(anomalies(saw("x", 1), saw("y", 2))).containsExactly(Kind.READ_SKEW);
  }

  @Test
  void staleRead() {
    attempt(1, COMMITTED, Set.of("x"), saw("x"));
    history.add(new Attempt(2, 10, 11, COMMITTED, List.of(saw("x")), Set.of()));
    assertThat(anomalies(saw("x", 1))).containsExactly(Kind.STALE_READ);
  }

  private void attempt(long id, Attempt.Ending ending, Set<String> appendedTo, Seen... reads) {
    history.add(new Attempt(id, 0, 9, ending, List.of(reads), appendedTo));
  }

  private static Seen saw(String row, long... ids) {
    return new Seen(row, LongStream.of(ids).boxed().toList());
  }

  private List<Kind> anomalies(Seen... inTheEnd) {
    Map<String, List<Long>> lists =
        Stream.of(inTheEnd).collect(Collectors.toMap(Seen::row, Seen::list));
    return HistoryChecker.check(history, lists).stream().map(HistoryChecker.Anomaly::kind).toList();
  }
}
