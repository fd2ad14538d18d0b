package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.perk.percolator.faults.Faults;
import dev.perk.percolator.faults.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TransactionTest {
  private static final String NAMESPACE = MiniCluster.newNamespace();
  private static final List<ConflictException> conflicts = new CopyOnWriteArrayList<>();
  private static final Table ACCOUNTS = Table.named("accounts").splitAt(List.of("m"));
  private static final Column<Long> BALANCE = ACCOUNTS.column("balance", Codec.LONG);
  private static final Column<String> NOTE = ACCOUNTS.column("note", Codec.STRING);
  private static Percolator percolator;

  @BeforeAll
  static void open() {
    percolator = MiniCluster.builder(NAMESPACE).tables(ACCOUNTS).onConflict(conflicts::add).open();
  }

  @AfterAll
  static void close() {
    percolator.close();
  }

  @Test
  void aSnapshotSeesAllOfEarlierCommitsAndNothingOfLaterOnes() {
    percolator.transact(tx -> List.of("a1", "z1").forEach(row -> tx.set(row, BALANCE, 1L)));
    try (Snapshot before = percolator.snapshot()) {
      percolator.transact(
          tx -> {
            tx.set("a1", BALANCE, 2L);
            tx.delete("z1", BALANCE);
          });
      assertThat(before.getAll(List.of("a1", "z1"), BALANCE)).isEqualTo(Map.of("a1", 1L, "z1", 1L));
    }
    try (Snapshot after = percolator.snapshot()) {
      assertThat(after.getAll(List.of("a1", "z1"), BALANCE)).isEqualTo(Map.of("a1", 2L));
    }
  }

  @Test
  void theSecondOfTwoConcurrentWritersLosesAndIsToldToWhom() {
    try (Transaction first = percolator.begin();
        Transaction second = percolator.begin()) {
      first.set("z2", BALANCE, 1L);
      second.set("a2", BALANCE, 2L);
      second.set("z2", BALANCE, 2L);
      first.commit();
      assertThatThrownBy(second::commit)
          .isInstanceOf(ConflictException.class)
          .hasMessageContainingAll("accounts[z2].balance", Long.toString(first.timestamp()));
    }
    assertThat(percolator.<Optional<Long>>read(s -> s.get("a2", BALANCE))).isEmpty();
    assertThat(percolator.locks(10)).isEmpty();
  }

  @Test
  void concurrentIncrementsAreAllKept() {
    IntStream.range(0, 100)
        .parallel()
        .forEach(
            i ->
                percolator.transact(
                    tx -> tx.set("counter", BALANCE, tx.get("counter", BALANCE).orElse(0L) + 1)));
    assertThat(percolator.<Optional<Long>>read(s -> s.get("counter", BALANCE))).contains(100L);
  }

  @Test
  void aConflictRunsTheWholeFunctionAgainOnANewSnapshot() {
    List<Long> seen = new ArrayList<>();
    List<String> actions = new ArrayList<>();
    long result =
        percolator.transactAndGet(
            tx -> {
              long balance = tx.get("retried", BALANCE).orElse(0L);
              seen.add(balance);
              if (balance == 0) {
                percolator.transact(rival -> rival.set("retried", BALANCE, 10L));
              }
              tx.set("retried", BALANCE, balance + 1);
              tx.afterCommit(() -> actions.add("after " + balance));
              return balance + 1;
            });
    assertThat(seen).containsExactly(0L, 10L);
    assertThat(result).isEqualTo(11);
    assertThat(actions).containsExactly("after 10");
    assertThat(conflicts).anyMatch(conflict -> conflict.row().equals("retried"));
  }

  @Test
  void retriesEndWhenPatienceDoes() {
    Consumer<Transaction> doomed =
        tx -> {
          tx.set("doomed", BALANCE, 1L);
          percolator.transact(rival -> rival.set("doomed", BALANCE, 2L));
        };
    try (Percolator hasty =
        MiniCluster.builder(NAMESPACE).tables(ACCOUNTS).patience(Duration.ofSeconds(1)).open()) {
      assertThatThrownBy(() -> hasty.transact(doomed)).isInstanceOf(ConflictException.class);
    }
  }

  @Test
  void aFunctionThatThrowsWritesNothing() {
    Consumer<Transaction> failing =
        tx -> {
          tx.set("thrown", BALANCE, 1L);
          throw new ArithmeticException("mine");
        };
    assertThatThrownBy(() -> percolator.transact(failing)).hasMessage("mine");
    assertThat(percolator.<Optional<Long>>read(s -> s.get("thrown", BALANCE))).isEmpty();
  }

  @ParameterizedTest(name = "protecting: {0}")
  @ValueSource(booleans = {false, true})
  void writeSkewIsPossibleUnlessWhatWasReadIsProtected(boolean protecting) {
    try (Transaction first = percolator.begin();
        Transaction second = percolator.begin()) {
      first.set("skew-a", BALANCE, 1L);
      second.set("skew-b", BALANCE, 1L);
      if (protecting) {
        first.protect("skew-b", BALANCE);
        second.protect("skew-a", BALANCE);
      }
      first.commit();
      assertThat(catchThrowable(second::commit) instanceof ConflictException).isEqualTo(protecting);
    }
  }

  @Test
  void theCommitTimestampIsTakenOnlyAfterEveryLockIsWritten() {
    Faults faults = new Faults();
    List<String> rows = List.of("a-order", "z-order");
    try (Percolator writer = MiniCluster.builder(NAMESPACE, faults).tables(ACCOUNTS).open();
        Pause pause = faults.pauseBefore(call -> call.locks("z-order"))) {
      var commit =
          pause.holding(() -> writer.transact(tx -> rows.forEach(r -> tx.set(r, BALANCE, 1L))));
      try (Snapshot meanwhile = percolator.snapshot()) {
        assertThat(meanwhile.get("z-order", BALANCE)).isEmpty();
        pause.resume();
        commit.join();
        assertThat(meanwhile.getAll(rows, BALANCE)).isEmpty();
      }
    }
  }

  @Test
  void aTransactionReadsItsOwnWritesInTheOrderAsked() {
    percolator.transact(tx -> List.of("own1", "own2").forEach(row -> tx.set(row, NOTE, "stored")));
    try (Transaction tx = percolator.begin()) {
      assertThat(tx.get("own1", NOTE)).contains("stored");
      tx.delete("own1", NOTE);
      tx.protect("own2", NOTE);
      tx.set("own3", NOTE, "long".repeat(200));
      assertThat(tx.getAll(List.of("own3", "own1", "own2"), NOTE))
          .containsExactly(Map.entry("own3", "long".repeat(200)), Map.entry("own2", "stored"));
    }
  }

  @Test
  void aCachedColumnIsNeverStale() {
    Column<String> cached = NOTE.cached();
    percolator.transact(tx -> tx.set("cached", cached, "old".repeat(200)));
    try (Percolator other = MiniCluster.builder(NAMESPACE).tables(ACCOUNTS).open();
        Snapshot before = percolator.snapshot()) {
      other.transact(tx -> tx.set("cached", cached, "new".repeat(200)));
      assertThat(percolator.<Optional<String>>read(s -> s.get("cached", cached)))
          .contains("new".repeat(200));
      assertThat(before.get("cached", cached)).contains("old".repeat(200));
    }
  }

  @Test
  void aSnapshotMayBeOfThisVeryMomentButNotOfTheFuture() {
    percolator.transact(tx -> tx.set("moment", BALANCE, 1L));
    for (int i = 0; i < 20; i++) {
      try (Snapshot now = percolator.snapshotAt(Instant.now().plusMillis(1))) {
        assertThat(now.get("moment", BALANCE)).contains(1L);
      }
    }
    for (Instant bad : List.of(Instant.now().plusSeconds(60), Instant.MAX, Instant.MIN)) {
      assertThatThrownBy(() -> percolator.snapshotAt(bad))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aFinishedTransactionRefusesFurtherUse() {
    Transaction tx = percolator.begin();
    tx.commit();
    assertThatThrownBy(() -> tx.set("late", BALANCE, 1L)).hasMessageContaining("is closed");
    assertThatThrownBy(() -> tx.get("late", BALANCE)).hasMessageContaining("is closed");
  }

  @Test
  void emptyAndLongValuesComeBackAsTheyWent() {
    String longNote = "é".repeat(100_000);
    percolator.transact(
        tx -> {
          tx.set("empty", NOTE, "");
          tx.set("long", NOTE, longNote);
        });
    try (Snapshot snapshot = percolator.snapshot()) {
      assertThat(snapshot.get("empty", NOTE)).contains("");
      assertThat(snapshot.get("long", NOTE)).contains(longNote);
    }
  }

  @Test
  void aScanMergesTheTransactionsOwnWrites() {
    percolator.transact(
        tx -> IntStream.range(10, 40).forEach(i -> tx.set("scan/" + i, BALANCE, (long) i)));
    try (Transaction tx = percolator.begin()) {
      IntStream.range(11, 39).forEach(i -> tx.delete("scan/" + i, BALANCE));
      tx.set("scan/205", BALANCE, 0L);
      tx.set("scan/9", BALANCE, 0L);
      assertThat(tx.scan(RowRange.prefix("scan/"), BALANCE).map(Map.Entry::getKey))
          .containsExactly("scan/10", "scan/205", "scan/39", "scan/9");
    }
  }

  @Test
  void collectionKeepsWhatAnOpenSnapshotNeedsAndThenDropsIt() throws InterruptedException {
    percolator.transact(tx -> tx.set("old", BALANCE, 1L));
    percolator.transact(tx -> tx.set("old", BALANCE, 2L));
    try (Snapshot open = percolator.snapshot()) {
      percolator.transact(tx -> tx.set("old", BALANCE, 3L));
      percolator.collectGarbage();
      assertThat(open.history("old", BALANCE, 10))
          .extracting(Snapshot.Version::value)
          .containsExactly(Optional.of(2L));
    }
    percolator.collectGarbage();
    try (Snapshot now = percolator.snapshot()) {
      assertThat(now.history("old", BALANCE, 10))
          .extracting(Snapshot.Version::value)
          .containsExactly(Optional.of(3L));
    }
  }
}
