package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.perk.percolator.faults.Call;
import dev.perk.percolator.faults.Crash;
import dev.perk.percolator.faults.Fault;
import dev.perk.percolator.faults.Faults;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A process dies at each step in turn. Another then finds every transaction whole or absent. */
@Timeout(120)
class CrashTest {
  private static final String NAMESPACE = MiniCluster.newNamespace();
  private static final Table ONE = Table.named("one").splitAt(List.of("m"));
  private static final Table TWO = Table.named("two");
  private static final Column<String> TEXT = ONE.column("text", Codec.STRING);
  private static final Column<String> COPY = TWO.column("copy", Codec.STRING);
  private static final Column<String> WATCHED = ONE.column("watched", Codec.STRING);
  private static final Column<Long> RUNS = TWO.column("runs", Codec.LONG);
  private static final Signal NUDGE = ONE.signal("nudge");
  private static final Queue<String> MAIL = Queue.named("mail", 1, Codec.STRING);
  private static final String NEW = "long enough to be stored apart ".repeat(20);
  private static final AtomicInteger keys = new AtomicInteger();

  /** The three ways to call an observer. Each of them counts its runs in {@link #RUNS}. */
  enum Trigger {
    COLUMN,
    SIGNAL,
    QUEUE;

    void pull(Transaction tx, String row) {
      switch (this) {
        case COLUMN -> tx.set(row, WATCHED, "changed");
        case SIGNAL -> tx.signal(row, NUDGE);
        case QUEUE -> tx.send(MAIL, 0, row);
      }
    }

    Observer observer() {
      return switch (this) {
        case COLUMN -> Observer.ofColumn("column", WATCHED, CrashTest::count);
        case SIGNAL -> Observer.ofSignal("signal", NUDGE, CrashTest::count);
        case QUEUE -> Observer.ofQueue("queue", MAIL, (tx, partition, rows) -> count(tx, rows));
      };
    }
  }

  private static Percolator survivor;

  @BeforeAll
  static void open() {
    MiniCluster.builder(NAMESPACE)
        .tables(ONE, TWO)
        .observers(Trigger.COLUMN.observer())
        .open()
        .close();
    survivor = MiniCluster.builder(NAMESPACE).tables(ONE, TWO).open();
  }

  @AfterAll
  static void close() {
    survivor.close();
  }

  @ParameterizedTest(name = "losing the last reply: {0}")
  @ValueSource(booleans = {false, true})
  void duringACommit(boolean losesReply) {
    Set<String> endings = new HashSet<>();
    for (int calls = 0; !endings.contains("no crash"); calls++) {
      String key = newKey();
      Crash crash = losesReply ? Crash.duringTheCallAfter(calls) : Crash.afterCalls(calls);
      survivor.transact(tx -> write(tx, key, "old"));

      Throwable told = dying(crash, process -> process.transact(tx -> write(tx, key, NEW)));

      String value = wholeValue(key);
      if (!(told instanceof CommitUnknownException)) {
        assertThat(value).as("after %d calls", calls).isEqualTo(told == null ? NEW : "old");
      }
      survivor.transact(tx -> write(tx, key, "next"));
      assertThat(wholeValue(key)).isEqualTo("next");
      endings.add(
          !crash.happened() ? "no crash" : told == null ? "ok" : told.getClass().getSimpleName());
    }
    assertThat(endings).contains("StoreUnavailableException", "CommitUnknownException", "ok");
    assertThat(survivor.locks(10)).isEmpty();
  }

  @ParameterizedTest(name = "the writer had committed: {0}")
  @ValueSource(booleans = {false, true})
  void duringTheResolutionOfADeadWritersLocks(boolean committed) {
    int calls = 0;
    for (boolean crashed = true; crashed; calls++) {
      String key = newKey();
      survivor.transact(tx -> write(tx, key, "old"));
      Predicate<Call> fatal =
          call -> call.commits("z" + key) || call.commits(key) || (!committed && call.commits("a"));
      dying(Fault.OUTAGE.on(fatal), process -> process.transact(tx -> write(tx, key, NEW)));
      assertThat(survivor.locks(10)).hasSize(committed ? 2 : 3);

      Crash crash = Crash.afterCalls(calls);
      dying(crash, process -> process.read(snapshot -> snapshot.get("z" + key, TEXT)));

      assertThat(wholeValue(key)).as("after %d calls", calls).isEqualTo(committed ? NEW : "old");
      crashed = crash.happened();
    }
    assertThat(calls).isGreaterThan(4);
  }

  @ParameterizedTest
  @EnumSource
  void ofAWriterThatCallsAnObserver(Trigger trigger) {
    try (Percolator observing = process(new Faults()).observers(trigger.observer()).open()) {
      Set<Long> runCounts = new HashSet<>();
      boolean crashed = true;
      for (int calls = 0; crashed; calls++) {
        String key = newKey();
        Crash crash = Crash.afterCalls(calls);
        Consumer<Transaction> work =
            tx -> {
              tx.set("a" + key, TEXT, NEW);
              trigger.pull(tx, "z" + key);
            };
        dying(crash, process -> process.transact(work));

        // Nobody reads the writer's cells first, so only the notification can lead to them.
        Idle.await(observing);
        long runs = runs("z" + key);
        boolean committed = survivor.read(s -> s.get("a" + key, TEXT)).isPresent();
        assertThat(counted(trigger, runs)).as("after %d calls", calls).isEqualTo(committed ? 1 : 0);
        runCounts.add(counted(trigger, runs));
        crashed = crash.happened();
      }
      assertThat(runCounts).containsExactlyInAnyOrder(0L, 1L);
    }
  }

  @ParameterizedTest
  @EnumSource
  void duringAnObserversRun(Trigger trigger) {
    int calls = 0;
    for (boolean crashed = true; crashed; calls++) {
      String row = "z" + newKey();
      survivor.transact(tx -> trigger.pull(tx, row));
      Faults faults = new Faults();
      Crash crash = Crash.afterCalls(calls);
      faults.set(crash.on(call -> call.isMadeBy("observer-")));
      try (Percolator unused = process(faults).observers(trigger.observer()).open()) {
        Idle.await(() -> crash.happened() || survivor.isIdle());
      }

      try (Percolator successor = process(new Faults()).observers(trigger.observer()).open()) {
        Idle.await(successor);
      }
      assertThat(counted(trigger, runs(row))).as("after %d calls", calls).isEqualTo(1);
      crashed = crash.happened();
    }
    assertThat(calls).isGreaterThan(5);
  }

  // A signal promises at least one run, and the others exactly one.
  private static long counted(Trigger trigger, long runs) {
    return trigger == Trigger.SIGNAL ? Math.min(1, runs) : runs;
  }

  private static void count(Transaction tx, List<String> rows) {
    rows.forEach(row -> tx.set(row, RUNS, tx.get(row, RUNS).orElse(0L) + 1));
  }

  private static long runs(String row) {
    return survivor.read(snapshot -> snapshot.get(row, RUNS)).orElse(0L);
  }

  /** Writes to three regions, with the primary in the first. */
  private static void write(Transaction tx, String key, String value) {
    tx.set("a" + key, TEXT, value);
    tx.set("z" + key, TEXT, value);
    tx.set(key, COPY, value);
  }

  private static String wholeValue(String key) {
    try (Snapshot snapshot = survivor.snapshot()) {
      String value = snapshot.get(key, COPY).orElseThrow();
      assertThat(snapshot.get("z" + key, TEXT)).contains(value);
      assertThat(snapshot.get("a" + key, TEXT)).contains(value);
      return value;
    }
  }

  /** Does work in a process that suffers a fault and ends. Returns what the work threw. */
  private static Throwable dying(Fault fault, Consumer<Percolator> work) {
    Faults faults = new Faults();
    try (Percolator process = process(faults).open()) {
      faults.set(fault);
      return catchThrowable(() -> work.accept(process));
    }
  }

  private static PercolatorBuilder process(Faults faults) {
    return MiniCluster.builder(NAMESPACE, faults).tables(ONE, TWO).withoutOracle();
  }

  private static String newKey() {
    return keys.incrementAndGet() + ".";
  }
}
