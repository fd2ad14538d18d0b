package dev.perk.percolator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.perk.percolator.faults.Fault;
import dev.perk.percolator.faults.Faults;
import dev.perk.percolator.faults.Pause;
import dev.perk.percolator.faults.ZooKeeperLink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Who keeps their locks, and how a process comes back after losing HBase or ZooKeeper. */
@Timeout(60)
class LivenessTest {
  private static final String NAMESPACE = MiniCluster.newNamespace();
  private static final Table TABLE = Table.named("cells");
  private static final Column<String> VALUE = TABLE.column("value", Codec.STRING);
  private static final Duration SEVERAL_SESSIONS = ZooKeeperLink.SESSION_TIMEOUT.multipliedBy(2);

  private static Percolator other;
  private final Faults faults = new Faults();
  private final ZooKeeperLink link = new ZooKeeperLink();

  /** A process that locks a cell, says so, and waits to be killed. */
  static final class Victim {
    public static void main(String[] args) throws IOException {
      Configuration conf = HBaseConfiguration.create();
      conf.set("hbase.zookeeper.quorum", "127.0.0.1");
      conf.set("hbase.zookeeper.property.clientPort", args[0]);
      PercolatorBuilder builder =
          Percolator.builder(ConnectionFactory.createConnection(conf))
              .namespace(args[1])
              .tables(TABLE)
              .sessionTimeout(SEVERAL_SESSIONS)
              .withoutOracle();
      Faults faults = new Faults();
      builder.faults = faults;
      Percolator percolator = builder.open();
      var unused =
          faults
              .pauseBefore(call -> call.commits("killed"))
              .holding(() -> percolator.transact(tx -> tx.set("killed", VALUE, "never")));
      System.out.println("locked");
    }
  }

  @BeforeAll
  static void open() {
    other = MiniCluster.builder(NAMESPACE).tables(TABLE).open();
  }

  @AfterEach
  void closeLink() {
    link.close();
  }

  @AfterAll
  static void close() {
    other.close();
  }

  @Test
  void aSlowTransactionKeepsItsLocksThroughReadersAndCollection() throws InterruptedException {
    try (Percolator slow = process().open();
        Pause pause = faults.pauseBefore(call -> call.commits("slow"))) {
      var commit = pause.holding(() -> slow.transact(tx -> tx.set("slow", VALUE, "v")));
      var read = CompletableFuture.supplyAsync(() -> valueOf("slow"));
      other.collectGarbage();
      await().during(SEVERAL_SESSIONS).until(() -> !read.isDone());
      assertThat(other.locks(10))
          .extracting(HeldLock::row, HeldLock::alive)
          .containsExactly(tuple("slow", true));
      pause.resume();
      commit.join();
      assertThat(read.join()).contains("v");
    }
  }

  @Test
  void aKilledProcessLosesItsLocks() throws Exception {
    Process victim =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Victim.class.getName(),
                Integer.toString(MiniCluster.zooKeeperPort()),
                NAMESPACE)
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(victim.inputReader(UTF_8).lines().anyMatch("locked"::equals)).isTrue();
      assertThat(other.locks(10)).extracting(HeldLock::row).containsExactly("killed");
    } finally {
      victim.destroyForcibly().waitFor();
    }
    assertThat(valueOf("killed")).isEmpty();
    assertThat(other.locks(10)).isEmpty();
  }

  @Test
  void aTransactionThatALiveProcessGaveUpOnLosesItsLocks() {
    try (Percolator alive = process().open()) {
      faults.set(Fault.OUTAGE.on(call -> call.commits("abandoned")));
      assertThatThrownBy(() -> alive.transact(tx -> tx.set("abandoned", VALUE, "v")))
          .isInstanceOf(CommitUnknownException.class);
      assertThat(valueOf("abandoned")).isEmpty();
    }
  }

  @Test
  void aProcessWhoseSessionExpiresIsRolledBackAndThenRejoins() {
    try (Percolator lapsed = process().open()) {
      try (Pause pause = faults.pauseBefore(call -> call.commits("lapsed"));
          Transaction tx = lapsed.begin()) {
        tx.set("lapsed", VALUE, "v");
        var commit = pause.holding(tx::commit);
        link.cut();
        assertThat(valueOf("lapsed")).isEmpty();
        pause.resume();
        assertThatThrownBy(commit::join).hasMessageContaining("took it for dead");
      }
      link.mend();
      try (Pause pause = faults.pauseBefore(call -> call.commits("rejoined"))) {
        var commit = pause.holding(() -> lapsed.transact(tx -> tx.set("rejoined", VALUE, "v")));
        Idle.await(() -> other.locks(10).stream().anyMatch(HeldLock::alive));
        pause.resume();
        commit.join();
      }
      assertThat(valueOf("rejoined")).contains("v");
    }
  }

  @Test
  void anObserverOutlastsAnOutageOfHBaseAndSetsNothingAside() {
    Signal signal = TABLE.signal("signal");
    Observer observer =
        Observer.ofSignal(
            "o", signal, (tx, rows) -> rows.forEach(row -> tx.set(row, VALUE, "ran")));
    AtomicInteger failures = new AtomicInteger();
    try (Percolator cutOff = process().observers(observer).open()) {
      faults.set(Fault.OUTAGE.on(call -> failures.incrementAndGet() > 0));
      other.transact(tx -> tx.signal("outage", signal));
      Idle.await(() -> failures.get() > 10);
      faults.clear();
      Idle.await(cutOff);
    }
    assertThat(valueOf("outage")).contains("ran");
    assertThat(other.<Long>read(s -> other.setAside(s).count())).isZero();
  }

  private PercolatorBuilder process() {
    return link.carry(MiniCluster.builder(NAMESPACE, faults)).tables(TABLE).withoutOracle();
  }

  private static Optional<String> valueOf(String row) {
    return other.read(snapshot -> snapshot.get(row, VALUE));
  }
}
