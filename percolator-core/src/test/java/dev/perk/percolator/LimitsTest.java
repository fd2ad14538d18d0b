package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.perk.percolator.faults.Faults;
import dev.perk.percolator.faults.ZooKeeperLink;
import dev.perk.percolator.packed.PackedMap;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What is refused, and that nothing of a refused transaction reaches the store. */
@Timeout(60)
class LimitsTest {
  private static final String NAMESPACE = MiniCluster.newNamespace();
  private static final Table TABLE = Table.named("cells");
  private static final Column<byte[]> BLOB = TABLE.column("blob", Codec.BYTES);
  private static final AtomicInteger writes = new AtomicInteger();

  private static Percolator percolator;

  @BeforeAll
  static void open() {
    Faults faults = new Faults();
    faults.set(
        (call, send) -> {
          writes.addAndGet(call.isWrite() && !call.isCatalog() ? 1 : 0);
          send.run();
        });
    percolator = MiniCluster.builder(NAMESPACE, faults).tables(TABLE).open();
  }

  @AfterAll
  static void close() {
    percolator.close();
  }

  @Test
  void aTransactionPastALimitIsRefusedWithTheLimit() {
    byte[] large = noise(Transaction.MAX_VALUE_BYTES - 1000);
    assertRefused(tx -> tx.set("r", BLOB, noise(Transaction.MAX_VALUE_BYTES + 1)), "8388608");
    assertRefused(tx -> tx.set("é".repeat(15_001), BLOB, new byte[0]), "30000");
    assertRefused(
        tx -> IntStream.range(0, 17).forEach(i -> tx.set("r" + i, BLOB, large)), "134217728");
    assertRefused(
        tx ->
            IntStream.rangeClosed(0, Transaction.MAX_CELLS).forEach(i -> tx.delete("r" + i, BLOB)),
        "100000 cells");
  }

  @Test
  void theLongestRowWithNearlyTheLargestValueIsStored() {
    String row = "é".repeat(Transaction.MAX_ROW_BYTES / 2);
    byte[] value = noise(Transaction.MAX_VALUE_BYTES - 1000);
    percolator.transact(tx -> tx.set(row, BLOB, value));
    assertThat(Arrays.equals(percolator.read(s -> s.get(row, BLOB)).orElseThrow(), value)).isTrue();
  }

  @Test
  void aTransactionOfManyCallsToOneRegionIsStillWhole() {
    List<String> rows = IntStream.range(0, 3500).mapToObj(i -> "many" + i).toList();
    percolator.transact(tx -> rows.forEach(row -> tx.set(row, BLOB, new byte[1])));
    assertThat(percolator.<Long>read(s -> s.scan(RowRange.prefix("many"), BLOB).count()))
        .isEqualTo(3500);
    assertThat(percolator.locks(1)).isEmpty();
  }

  @Test
  void malformedRowsTopicsAndUndeclaredTablesAreRefused() {
    Column<Long> stray = Table.named("stray").column("c", Codec.LONG);
    assertRefused(tx -> tx.delete("", BLOB), "cannot be empty");
    assertRefused(tx -> tx.delete("a\uD83D", BLOB), "half a surrogate pair");
    assertRefused(tx -> tx.get("r", stray), "stray was not given to the builder");
    assertRefused(tx -> tx.announce("t".repeat(1001)), "the limit is 1000");
    assertRefused(
        tx -> PackedMap.in(TABLE, "map", Codec.LONG).edit(tx, 0).put("a\uD83D", 1L),
        "half a surrogate pair");
  }

  @Test
  void malformedDeclarationsAreRefused() {
    assertThatThrownBy(() -> Table.named("a b")).hasMessageContaining("cannot name a table");
    assertThatThrownBy(() -> TABLE.column("x~ack", Codec.LONG)).hasMessageContaining("column");
    assertThatThrownBy(() -> MiniCluster.builder("hbase")).hasMessageContaining("namespace");
    Observer observer = Observer.ofColumn("o", BLOB, (tx, rows) -> {});
    assertThatThrownBy(() -> MiniCluster.builder().observers(observer, observer))
        .hasMessageContaining("share a name");
    assertThatThrownBy(() -> MiniCluster.builder().observers(observer).open())
        .hasMessageContaining("watches table cells");
  }

  @Test
  void someoneElsesTableIsRefusedAndLeftAlone() throws IOException {
    TableName name = TableName.valueOf(NAMESPACE, "theirs");
    try (Admin admin = MiniCluster.connection().getAdmin()) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(name)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
              .build());
      assertThatThrownBy(MiniCluster.builder(NAMESPACE).tables(Table.named("theirs"))::open)
          .isInstanceOf(PercolatorException.class)
          .hasMessageContainingAll(name.toString(), "was not created by this library");
      assertThat(admin.getDescriptor(name).getColumnFamilyCount()).isEqualTo(1);
    }
  }

  @Test
  void processesMayCreateOneNamespaceAtOnce() {
    String namespace = MiniCluster.newNamespace();
    List<CompletableFuture<Percolator>> openings =
        Stream.generate(() -> MiniCluster.builder(namespace).tables(TABLE))
            .limit(3)
            .map(
                builder -> CompletableFuture.supplyAsync(builder::open, r -> new Thread(r).start()))
            .toList();
    List<Percolator> opened = openings.stream().map(CompletableFuture::join).toList();
    opened.get(0).transact(tx -> tx.set("shared", BLOB, new byte[1]));
    assertThat(opened).allMatch(each -> each.read(s -> s.get("shared", BLOB)).isPresent());
    opened.forEach(Percolator::close);
  }

  @Test
  void aMissingOracleOrZooKeeperIsNamed() {
    Duration brief = Duration.ofSeconds(1);
    assertThatThrownBy(MiniCluster.builder().withoutOracle().patience(brief)::open)
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("No timestamp oracle answered");
    try (ZooKeeperLink link = new ZooKeeperLink()) {
      link.cut();
      assertThatThrownBy(link.carry(MiniCluster.builder())::open)
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContaining("ZooKeeper at 127.0.0.1");
    }
  }

  private static void assertRefused(Consumer<Transaction> work, String reason) {
    int before = writes.get();
    assertThatThrownBy(() -> percolator.transact(work))
        .isInstanceOfAny(TransactionTooLargeException.class, IllegalArgumentException.class)
        .hasMessageContaining(reason);
    assertThat(writes).hasValue(before);
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(1).nextBytes(bytes);
    return bytes;
  }
}
