package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.perk.percolator.faults.Fault;
import dev.perk.percolator.faults.Faults;
import dev.perk.percolator.faults.Pause;
import dev.perk.percolator.faults.RawTable;
import dev.perk.schema.Family;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The races between a writer, its observer, and someone who asks whether all is done. */
@Timeout(60)
class NotificationTest {
  private static final String NAMESPACE = MiniCluster.newNamespace();
  private static final Table DOCS = Table.named("docs").splitAt(List.of("m"));
  private static final Column<String> TITLE = DOCS.column("title", Codec.STRING);
  private static final Column<String> TEXT = DOCS.column("text", Codec.STRING);
  private static final Column<String> SEEN = DOCS.column("seen", Codec.STRING);
  private static final Observer COPIER = copier("copier", TEXT);
  private static final Faults writerFaults = new Faults();

  // It runs no observer, and learns from the store alone that the column has one.
  private static Percolator writer;

  @BeforeAll
  static void open() {
    writer = MiniCluster.builder(NAMESPACE, writerFaults).tables(DOCS).open();
    observing(COPIER).close();
  }

  @AfterEach
  void heal() {
    writerFaults.clear();
  }

  @AfterAll
  static void close() {
    writer.close();
  }

  @Test
  void aWriterThatDiesAfterItsPrimaryCommitsStillNotifiesOfItsSecondary() {
    writerFaults.set(Fault.OUTAGE.on(call -> call.commits("z1")));
    writer.transact(
        tx -> {
          tx.set("a1", TITLE, "primary");
          tx.set("z1", TEXT, "secondary");
        });
    catchUp(COPIER);
    assertThat(seen("z1")).contains("secondary;");
  }

  @Test
  void aRunBetweenAWritersStartAndCommitLeavesItsNotification() {
    writer.transact(tx -> tx.set("z2", TEXT, "first"));
    try (Pause pause = writerFaults.pauseBefore(call -> call.commits("a2"))) {
      Consumer<Transaction> work =
          tx -> {
            tx.set("a2", TEXT, "slow");
            tx.set("z2", TITLE, "unobserved");
          };
      var slow = pause.holding(() -> writer.transact(work));
      try (Percolator observer = observing(COPIER)) {
        Idle.await(() -> seen("z2").isPresent() && notifications("z2") == 0);
        assertThat(notifications("a2")).isEqualTo(1);
        assertThat(observer.isIdle()).isFalse();
        pause.resume();
        slow.join();
        Idle.await(observer);
      }
    }
    assertThat(seen("a2")).contains("slow;");
  }

  @Test
  void aChangeDuringARunGetsARunOfItsOwn() {
    writer.transact(tx -> tx.set("a3", TEXT, "first"));
    Faults faults = new Faults();
    try (Pause pause = faults.pauseBefore(call -> call.locks("a3"));
        Percolator observer = process(faults).observers(COPIER).open()) {
      pause.awaitReached();
      writer.transact(tx -> tx.set("a3", TEXT, "second"));
      pause.resume();
      Idle.await(observer);
    }
    assertThat(seen("a3")).contains("first;second;");
  }

  @Test
  void aWriterThatLosesCausesNoRun() {
    try (Transaction loser = writer.begin()) {
      loser.set("a4", TEXT, "never");
      loser.set("z4", TITLE, "loser");
      writer.transact(tx -> tx.set("z4", TITLE, "winner"));
      assertThatThrownBy(loser::commit).isInstanceOf(ConflictException.class);
    }
    catchUp(COPIER);
    assertThat(seen("a4")).isEmpty();
  }

  @Test
  void aDeleteIsObservedEvenIfItWasCollectedMeanwhile() throws InterruptedException {
    writer.transact(tx -> tx.set("a5", TEXT, "here"));
    catchUp(COPIER);
    writer.transact(tx -> tx.delete("a5", TEXT));
    writer.collectGarbage();
    catchUp(COPIER);
    assertThat(seen("a5")).contains("here;deleted;");
  }

  @Test
  void anEmptyScanIsNotTakenForIdlenessWhenWorkAppearsBehindIt() {
    writer.transact(tx -> tx.set("a6", TITLE, "so that an earlier proof is out of date"));
    Faults faults = new Faults();
    try (Percolator asker = process(faults).open()) {
      Fault workAppears =
          (call, send) -> {
            send.run();
            writer.transact(tx -> tx.set("a6", TEXT, "behind the scan"));
          };
      faults.set(workAppears.once(call -> call.table().equals(DOCS.name())));
      assertThat(asker.isIdle()).isFalse();
      catchUp(COPIER);
      assertThat(asker.isIdle()).isTrue();
      assertThat(asker.isIdleAnd(snapshot -> snapshot.get("a6", SEEN).isEmpty())).isFalse();
    }
  }

  @Test
  void aNewObserverBackfillsAndCatchesAWriterThatHadNotHeardOfIt() {
    Column<String> old = DOCS.column("old", Codec.STRING);
    writer.transact(tx -> List.of("a7", "gone7").forEach(row -> tx.set(row, old, "before")));
    writer.transact(tx -> tx.delete("gone7", old));
    try (Pause pause = writerFaults.pauseBefore(call -> call.locks("z7"))) {
      var unaware = pause.holding(() -> writer.transact(tx -> tx.set("z7", old, "during")));
      try (Percolator observer = observing(copier("late", old).backfilling())) {
        Idle.await(observer);
        pause.resume();
        unaware.join();
        Idle.await(observer);
      }
    }
    assertThat(seen("a7")).contains("before;");
    assertThat(seen("z7")).contains("during;");
    assertThat(seen("gone7")).isEmpty();
  }

  @Test
  void aCommitWakesAnObserverAndAListenerInAnotherProcess() {
    Semaphore heard = new Semaphore(0);
    // With scans held, only a wake-up can bring the work.
    Faults faults = new Faults();
    Pause scans = new Pause();
    faults.set(scans.on(call -> !call.isCatalog() && call.isMadeBy("percolator-scanner")));
    Column<String> other = DOCS.column("other", Codec.STRING);
    try (scans;
        Percolator blind = process(faults).observers(copier("blind", other)).open();
        var unused = blind.listen("news", heard::release)) {
      scans.awaitReached();
      heard.drainPermits();
      writer.transact(
          tx -> {
            tx.set("a8", other, "woken");
            tx.announce("news");
          });
      Idle.await(() -> seen("a8").isPresent() && heard.availablePermits() > 0);
      Idle.await(blind);
    }
    assertThat(seen("a8")).contains("woken;");
  }

  /** Appends each value that it sees, so that a missed or a doubled run shows. */
  private static Observer copier(String name, Column<String> column) {
    return Observer.ofColumn(
        name,
        column,
        (tx, rows) -> {
          for (String row : rows) {
            String value = tx.get(row, column).orElse("deleted");
            tx.set(row, SEEN, tx.get(row, SEEN).orElse("") + value + ";");
          }
        });
  }

  private static void catchUp(Observer observer) {
    try (Percolator process = observing(observer)) {
      Idle.await(process);
    }
  }

  private static Percolator observing(Observer observer) {
    return process(new Faults()).observers(observer).open();
  }

  private static PercolatorBuilder process(Faults faults) {
    return MiniCluster.builder(NAMESPACE, faults).tables(DOCS).withoutOracle();
  }

  private static Optional<String> seen(String row) {
    return writer.read(snapshot -> snapshot.get(row, SEEN));
  }

  private static int notifications(String row) {
    return new RawTable(NAMESPACE, DOCS.name()).cells(Family.NOTIFY, row).size();
  }
}
