package dev.perk.percolator.internal.txn;

import static dev.perk.percolator.internal.txn.ScriptedCell.Outcome.DONE;
import static dev.perk.percolator.internal.txn.ScriptedCell.Outcome.LOCKED;
import static dev.perk.percolator.internal.txn.ScriptedCell.Outcome.OVERTAKEN;
import static dev.perk.percolator.internal.txn.ScriptedCell.Outcome.ROLLED_BACK;
import static dev.perk.percolator.internal.txn.ScriptedCell.Outcome.UNKNOWN;
import static dev.perk.percolator.internal.txn.ScriptedCell.commitTs;
import static dev.perk.percolator.internal.txn.ScriptedCell.startTs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.perk.percolator.PercolatorException;
import dev.perk.percolator.faults.Call;
import dev.perk.percolator.faults.Fault;
import dev.perk.percolator.faults.Pause;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.schema.CellState;
import dev.perk.schema.Change;
import dev.perk.schema.Family;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The protocol's races, one step at a time. The cell and its secondary are in two regions. */
@Timeout(60)
class ProtocolTest {
  private static final String LONG = "v".repeat(Change.INLINE_LIMIT + 1);

  private static ScriptedStore store;
  private final ScriptedCell cell = store.cell("a");
  private final ScriptedCell secondary = store.cell("z");

  @BeforeAll
  static void open() throws IOException {
    store = new ScriptedStore();
  }

  @AfterEach
  void heal() {
    store.faults.clear();
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Test
  void aSnapshotSeesAWriteFromItsCommitOnwards() {
    cell.write(startTs(2), commitTs(3), "old");
    cell.write(startTs(5), commitTs(8), "new");
    assertThat(cell.readAt(1)).isEmpty();
    assertThat(cell.readAt(7)).contains("old");
    assertThat(cell.readAt(9)).contains("new");
  }

  @Test
  void aWriterLosesToACommitAfterItsStart() {
    cell.write(startTs(5), commitTs(8), "first");
    assertThat(cell.prewrite(startTs(4), "v")).isEqualTo(OVERTAKEN);
    assertThat(cell.prewrite(startTs(7), "v")).isEqualTo(OVERTAKEN);
    assertThat(cell.prewrite(startTs(9), "v")).isEqualTo(DONE);
  }

  @Test
  void aLatePrewriteLosesToTheRollback() {
    cell.rollBack(startTs(5));
    assertThat(cell.prewrite(startTs(5), "v")).isEqualTo(ROLLED_BACK);
    assertThat(cell.readAt(9)).isEmpty();
  }

  @Test
  void aLateCommitLosesToTheRollback() {
    cell.prewrite(startTs(5), "v", secondary);
    cell.rollBack(startTs(5));
    assertThat(cell.commit(startTs(5), commitTs(6), secondary)).isEqualTo(ROLLED_BACK);
    assertThat(secondary.readAt(9)).isEmpty();
  }

  @Test
  void aLateRollbackLosesToTheCommit() {
    cell.write(startTs(5), commitTs(6), "v");
    assertThat(cell.rollBack(startTs(5))).isInstanceOf(CellState.Commit.class);
    assertThat(cell.readAt(9)).contains("v");
  }

  @Test
  void aRollbackThatIsOvertakenOnItsWayLosesToTheCommit() {
    cell.prewrite(startTs(5), "v");
    try (Pause pause = store.faults.pauseBefore(Call::isWrite)) {
      var rollback = pause.holding(() -> cell.rollBack(startTs(5)));
      assertThat(cell.commit(startTs(5), commitTs(6))).isEqualTo(DONE);
      pause.resume();
      rollback.join();
    }
    assertThat(cell.states()).containsExactly("commit 5-6");
  }

  @Test
  void aRollbackRecordNeverCoversAnothersLock() {
    cell.prewrite(startTs(3), "v");
    cell.rollBack(startTs(5));
    assertThat(cell.states()).containsExactly("lock 3");
  }

  @Test
  void aRollbackRecordNeverHidesALaterCommitFromAWriter() {
    cell.write(startTs(3), commitTs(8), "v");
    cell.rollBack(startTs(5));
    assertThat(cell.prewrite(startTs(6), "lost update")).isEqualTo(OVERTAKEN);
  }

  @Test
  void aReaderLooksBeneathAnyNumberOfRollbacksAndProtections() {
    cell.write(startTs(1), commitTs(2), "v");
    LongStream.range(10, 30).forEach(cell::rollBack);
    cell.protect(startTs(40), commitTs(41));
    assertThat(cell.readAt(50)).contains("v");
  }

  @Test
  void aRefusalOfARepeatedCallIsNotTakenForAConflict() {
    store.faults.set(Fault.REPEAT);
    assertThat(cell.prewrite(startTs(5), "v", secondary)).isEqualTo(DONE);
    assertThat(cell.commit(startTs(5), commitTs(6), secondary)).isEqualTo(DONE);
    assertThat(secondary.states()).containsExactly("commit 5-6");
  }

  @Test
  void aPrewriteRepeatedAfterItsCommitChangesNothing() {
    List<Runnable> strays = new ArrayList<>();
    store.faults.set(
        (call, send) -> {
          strays.add(send);
          send.run();
        });
    cell.write(startTs(2), commitTs(3), "old");
    cell.write(startTs(5), commitTs(6), "new");
    store.faults.clear();
    strays.forEach(Runnable::run);
    assertThat(cell.states()).containsExactly("commit 5-6", "commit 2-3");
  }

  @Test
  void aCommitWhoseReplyIsLostFindsOutThatItSucceeded() {
    cell.prewrite(startTs(5), "v", secondary);
    store.faults.set(Fault.LOST_REPLY.once(call -> call.commits(cell.row())));
    assertThat(cell.commit(startTs(5), commitTs(6), secondary)).isEqualTo(DONE);
    assertThat(secondary.states()).containsExactly("commit 5-6");
  }

  @Test
  void aCommitThatCannotFindOutSaysUnknownAndCleansNothing() {
    cell.prewrite(startTs(5), "v", secondary);
    store.faults.set(Fault.LOST_REPLY.on(call -> call.commits(cell.row())));
    assertThat(cell.commit(startTs(5), commitTs(6), secondary)).isEqualTo(UNKNOWN);
    assertThat(secondary.states()).containsExactly("lock 5");
    assertThat(secondary.readAt(9)).contains("v");
  }

  @Test
  void anInterruptAtTheCommitSaysUnknown() {
    cell.prewrite(startTs(5), "v");
    Thread.currentThread().interrupt();
    ScriptedCell.Outcome outcome = cell.commit(startTs(5), commitTs(6));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(outcome).isEqualTo(UNKNOWN);
  }

  @Test
  void aFailureAfterTheCommitPointIsStillASuccess() {
    cell.prewrite(startTs(5), "v", secondary);
    store.faults.set(Fault.OUTAGE.once(call -> call.commits(secondary.row())));
    assertThat(cell.commit(startTs(5), commitTs(6), secondary)).isEqualTo(DONE);
    assertThat(secondary.readAt(9)).contains("v");
  }

  @Test
  void anEmptyValueIsAValue() {
    cell.write(startTs(5), commitTs(8), "");
    assertThat(cell.readAt(9)).contains("");
    assertThat(cell.prewrite(startTs(6), "v")).isEqualTo(OVERTAKEN);
  }

  @Test
  void noDeleteMarkerHidesALaterWrite() {
    cell.write(startTs(1), commitTs(2), LONG);
    cell.delete(startTs(3), commitTs(4));
    cell.collectBelow(5);
    cell.write(startTs(5), commitTs(6), LONG);
    assertThat(cell.readAt(9)).contains(LONG);
  }

  @Test
  void aRegionMaySplitBetweenTheRowsOfOneCall() throws IOException {
    ScriptedCell low = store.cell("s");
    ScriptedCell high = store.cell("u");
    try (Pause pause = store.faults.pauseBefore(call -> call.locks(high.row()))) {
      var prewrite = pause.holding(() -> low.prewrite(startTs(5), "v", high));
      store.table.splitAt("t");
      pause.resume();
      prewrite.join();
    }
    assertThat(low.commit(startTs(5), commitTs(6), high)).isEqualTo(DONE);
    assertThat(high.states()).containsExactly("commit 5-6");
  }

  @Test
  void aReaderRollsASecondaryForwardAtItsPrimarysCommitTimestamp() {
    cell.prewrite(startTs(5), LONG, secondary);
    cell.commit(startTs(5), commitTs(8));
    assertThat(secondary.readAt(7)).isEmpty();
    assertThat(secondary.states()).containsExactly("commit 5-8");
    assertThat(secondary.readAt(9)).contains(LONG);
  }

  @Test
  void aReaderRollsBackThePrimaryOfADeadLock() {
    cell.prewrite(startTs(5), "v", secondary);
    assertThat(secondary.readAt(9)).isEmpty();
    assertThat(cell.states()).containsExactly("rollback 5");
  }

  @Test
  void aWriterSettlesADeadLockToo() {
    cell.prewrite(startTs(5), "dead", secondary);
    secondary.write(startTs(7), commitTs(8), "v");
    assertThat(secondary.states()).containsExactly("commit 7-8", "rollback 5");
  }

  @Test
  void aWriterLosesToADeadLockThatHadCommitted() {
    cell.prewrite(startTs(5), "v", secondary);
    cell.commit(startTs(5), commitTs(8));
    assertThat(secondary.prewrite(startTs(7), "lost update")).isEqualTo(OVERTAKEN);
  }

  @Test
  void aLiveLockTurnsWritersAway() {
    Runnable end = store.alive(startTs(105));
    cell.prewrite(startTs(105), "v");
    assertThat(cell.prewrite(startTs(107), "other")).isEqualTo(LOCKED);
    assertThat(cell.commit(startTs(105), commitTs(108))).isEqualTo(DONE);
    end.run();
  }

  @Test
  void aReaderWaitsOnlyForALockThatMayCommitBeforeItsSnapshot() {
    Runnable end = store.alive(startTs(205));
    cell.prewrite(startTs(205), "v");
    assertThat(cell.readAt(206)).isEmpty();
    store.takeCommitTs(startTs(205), commitTs(208));
    assertThat(cell.readAt(207)).isEmpty();

    var later = CompletableFuture.supplyAsync(() -> cell.readAt(209));
    await().during(Duration.ofMillis(200)).until(() -> !later.isDone());
    cell.commit(startTs(205), commitTs(208));
    end.run();
    assertThat(later.join()).contains("v");
  }

  @Test
  void collectionKeepsTheNewestCommitAndNotWhatLiesAboveIt() {
    cell.write(startTs(1), commitTs(2), LONG + "old");
    cell.write(startTs(3), commitTs(4), LONG);
    cell.prewrite(startTs(5), LONG + "never");
    cell.rollBack(startTs(5));
    cell.protect(startTs(6), commitTs(7));
    cell.collectBelow(9);
    assertThat(cell.states()).containsExactly("commit 3-4");
    assertThat(cell.storedValues()).containsExactly(3L);
    assertThat(cell.readAt(9)).contains(LONG);
  }

  @Test
  void collectionKeepsWhatLiesBeneathACommitThatStraddlesTheFloor() {
    cell.write(startTs(1), commitTs(2), "old");
    cell.write(startTs(3), commitTs(9), "new");
    cell.collectBelow(5);
    assertThat(cell.readAt(5)).contains("old");
  }

  @Test
  void collectionLeavesNothingOfADeletedCell() {
    cell.write(startTs(1), commitTs(2), LONG);
    cell.delete(startTs(3), commitTs(4));
    cell.collectBelow(5);
    assertThat(cell.states()).isEmpty();
    assertThat(cell.storedValues()).isEmpty();
  }

  @Test
  void aPausedWriterDoesNotReviveWhatOthersConsumedAndCollected() throws IOException {
    cell.prewrite(startTs(5), "delta", secondary);
    try (Pause pause = store.faults.pauseBefore(call -> call.commits(secondary.row()))) {
      var writer = pause.holding(() -> cell.commit(startTs(5), commitTs(6), secondary));
      assertThat(secondary.readAt(7)).contains("delta");
      secondary.delete(startTs(7), commitTs(8));
      secondary.collectBelow(9);
      store.table.compact();
      pause.resume();
      writer.join();
    }
    assertThat(secondary.readAt(10)).isEmpty();
  }

  @Test
  void aVersionThatNoTransactionWroteIsNamed() {
    store.store.apply(List.of(), List.of(Edit.put(cell.address, Family.STATE, 5, new byte[] {7})));
    assertThatThrownBy(() -> cell.readAt(9))
        .isInstanceOf(PercolatorException.class)
        .hasMessageContainingAll(cell.address.toString(), "no transaction wrote");
  }
}
