package dev.perk.percolator.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.MetricRegistry;
import dev.perk.percolator.MiniCluster;
import dev.perk.percolator.faults.Call;
import dev.perk.percolator.faults.Fault;
import dev.perk.percolator.faults.Faults;
import dev.perk.percolator.faults.ForwardingStore;
import dev.perk.percolator.faults.Pause;
import dev.perk.percolator.internal.store.CellStore.Condition;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.schema.CellAddress;
import dev.perk.schema.Family;
import dev.perk.schema.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.hbase.client.Admin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Writes that wait behind a call under way, and so leave together. */
@Timeout(60)
class SharingCellStoreTest {
  private static final String NAMESPACE = MiniCluster.newNamespace();
  private static final long START = 5;

  private final Faults faults = new Faults();
  private final CellStore hbase =
      new HBaseCellStore(MiniCluster.connection(), NAMESPACE, new MetricRegistry());
  private final CellStore store = new SharingCellStore(faults.apply(hbase));
  private final List<Integer> callSizes = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void createTable() throws IOException {
    try (Admin admin = MiniCluster.connection().getAdmin()) {
      Tables.ensure(admin, NAMESPACE, Map.of(Catalog.TABLE, List.of()));
    }
  }

  @Test
  void concurrentWritesShareOneCall() {
    assertThat(insertTogether(Fault.NONE, "a1", "a2", "a3")).containsExactly(true, true, true);
    assertThat(callSizes).containsExactly(3);
  }

  @Test
  void oneFalseConditionFailsOnlyItsOwnWrite() {
    insert("b2");
    assertThat(insertTogether(Fault.NONE, "b1", "b2", "b3")).containsExactly(true, false, true);
    assertThat(callSizes).containsExactly(3, 1, 1, 1);
  }

  @Test
  void aSharedCallThatFailsIsRetriedByEachAlone() {
    Fault failure = Fault.OUTAGE.on(call -> call.edits().size() > 1);
    assertThat(insertTogether(failure, "c1", "c2")).containsExactly(true, true);
    assertThat(callSizes).containsExactly(2, 1, 1);
  }

  @Test
  void twoLocksOnOneCellNeverShareACall() {
    assertThat(insertTogether(Fault.NONE, "d", "d")).containsExactly(true, false);
  }

  @Test
  void aServerThatIgnoresConditionsIsRefused() {
    CellStore old =
        new ForwardingStore(hbase) {
          @Override
          public boolean apply(List<Condition> conditions, List<Edit> edits) {
            return super.apply(List.of(), edits);
          }
        };
    ConditionProof.check(hbase, 1);
    assertThatThrownBy(() -> ConditionProof.check(old, 2)).hasMessageContaining("2.5 or later");
  }

  private List<Boolean> insertTogether(Fault fault, String... rows) {
    List<CompletableFuture<Boolean>> results = new ArrayList<>();
    try (Pause pause = faults.pauseBefore(Call::isWrite)) {
      var unused = pause.holding(() -> insert("ahead of " + rows[0]));
      faults.set(
          (call, send) -> {
            callSizes.add(call.edits().size());
            fault.strike(call, send);
          });
      for (String row : rows) {
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        Thread caller = new Thread(() -> result.complete(insert(row)));
        caller.start();
        await().pollInterval(Duration.ofMillis(2)).until(() -> waitsInLine(caller));
        results.add(result);
      }
    }
    return results.stream().map(CompletableFuture::join).toList();
  }

  private static boolean waitsInLine(Thread caller) {
    Object blocker = LockSupport.getBlocker(caller);
    return blocker != null && blocker.getClass().getNestHost() == SharedCalls.class;
  }

  private boolean insert(String row) {
    CellAddress cell = new CellAddress(Catalog.TABLE, row, "c");
    return store.apply(
        List.of(Condition.writable(cell, false, START)),
        List.of(Edit.put(cell, Family.STATE, START, new byte[] {2})));
  }
}
