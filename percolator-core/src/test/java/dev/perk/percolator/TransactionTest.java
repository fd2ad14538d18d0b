package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TransactionTest {
  private static final Table ACCOUNTS = Table.named("accounts").splitAt(List.of("m"));
  private static final Column<Long> BALANCE = ACCOUNTS.column("balance", Codec.LONG);
  private static final Column<String> NOTE = ACCOUNTS.column("note", Codec.STRING);
  private static Percolator percolator;

  @BeforeAll
  static void open() {
    percolator = MiniCluster.builder().tables(ACCOUNTS).open();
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
