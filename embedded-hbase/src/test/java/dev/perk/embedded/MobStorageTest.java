package dev.perk.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.mob.MobFileCleanupUtil;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Large values stay as long as a table has them, and no longer. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MobStorageTest {
  private static final TableName TABLE = TableName.valueOf("bodies");
  private static final byte[] FAMILY = {'d'};
  private static final int VALUE_BYTES = 256 << 10;
  private static final Locale LOCALE = Locale.getDefault(Locale.Category.FORMAT);

  @TempDir static Path folder;
  private static EmbeddedHBase hbase;
  private static Connection connection;
  private static Admin admin;
  private static SpentFiles spent;

  @BeforeAll
  static void start() throws IOException {
    // HBase names a MOB file by the date, and this locale has digits of its own.
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG"));
    hbase = EmbeddedHBase.startWithDeferredSync(folder);
    connection = ConnectionFactory.createConnection(hbase.configuration());
    admin = connection.getAdmin();
    spent = hbase.spentFiles();
  }

  @AfterEach
  void dropTables() throws IOException {
    for (TableName table : admin.listTableNames()) {
      admin.disableTable(table);
      admin.deleteTable(table);
    }
  }

  @AfterAll
  static void stop() throws IOException {
    connection.close();
    hbase.close();
    Locale.setDefault(Locale.Category.FORMAT, LOCALE);
  }

  @Test
  void theyOutliveTheRegionThatWroteThemAndGoOnceDeleted() throws Exception {
    create(true);
    write(0, 8);
    byte[] parent = admin.getRegions(TABLE).get(0).getRegionName();
    admin.splitRegionAsync(parent, Bytes.toBytes(4)).get();
    File table = folder.resolve("hbase/data/default/bodies").toFile();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              dischargeCompactedFiles(TABLE);
              admin.runCatalogJanitor();
              assertThat(table.listFiles(region -> !region.isHidden())).hasSize(2);
            });

    List<File> files = mobFiles();
    files.forEach(file -> assertThat(file.setLastModified(0)).isTrue());
    MobFileCleanupUtil.cleanupObsoleteMobFiles(spent.master().getConfiguration(), TABLE, admin);
    spent.mob().archiveUnused(TABLE);
    assertThat(mobFiles()).isNotEmpty().isEqualTo(files);

    delete(TABLE, 0);
    assertThat(hbase.purge()).isTrue();
    assertHolds(TABLE, 1, 8);
    assertThat(valuesOnDisk()).isEqualTo(7);
  }

  @Test
  void aRegionThatIsOfflineKeepsItsFiles() throws Exception {
    create(true, Bytes.toBytes(2));
    write(0, 4);
    for (var region : admin.getRegions(TABLE)) {
      admin.unassign(region.getRegionName());
      assertThat(spent.mob().archiveUnused(TABLE)).isFalse();
      admin.assign(region.getRegionName());
    }
    assertThat(mobFiles()).hasSize(2);
  }

  @Test
  void aCloneOfASnapshotKeepsWhatItsOriginDropsUntilItIsRewritten() throws Exception {
    TableName clone = TableName.valueOf("clone");
    create(true);
    write(0, 4);
    admin.snapshot("backup", TABLE);
    admin.cloneSnapshot("backup", clone);
    admin.deleteSnapshot("backup");
    delete(TABLE, 0);
    admin.flush(TABLE);
    compact(TABLE);

    assertThat(List.of(spent.mob().archiveUnused(TABLE), spent.mob().archiveUnused(clone)))
        .containsOnly(true);
    assertThat(mobFiles()).as("the origin's new file, and the clone's link").hasSize(2);
    assertHolds(clone, 0, 4);

    delete(clone, 0);
    delete(clone, 1);
    assertThat(hbase.purge()).isTrue();
    assertHolds(TABLE, 1, 4);
    assertHolds(clone, 2, 4);
    assertThat(valuesOnDisk()).isEqualTo(5);
  }

  @Test
  void cleaningTakesNothingThatAFlushOrACompactionHasJustWritten() throws Exception {
    create(true);
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<Void> cleaning =
        CompletableFuture.runAsync(() -> cleanUntil(stop), work -> new Thread(work).start());
    try {
      for (int row = 0; row < 12; row++) {
        write(row, row + 1);
        if (row % 3 == 1) {
          compact(TABLE);
        }
      }
    } finally {
      stop.set(true);
    }
    cleaning.join();

    spent.mob().archiveUnused(TABLE);
    assertThat(FileUtils.sizeOfDirectory(mobFolder()) / VALUE_BYTES).isEqualTo(12);
    assertHolds(TABLE, 0, 12);
  }

  @Test
  void aTableThatGainsMobStorageKeepsWhatItHad() throws Exception {
    create(false);
    write(0, 2);
    admin.modifyColumnFamily(
        TABLE, ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setMobEnabled(true).build());
    write(2, 4);
    delete(TABLE, 0);
    delete(TABLE, 3);

    assertThat(hbase.purge()).isTrue();
    assertHolds(TABLE, 1, 3);
    assertThat(valuesOnDisk()).isEqualTo(2);
  }

  @Test
  void theyCountInTheSizeOfTheRegions() throws IOException {
    create(true, Bytes.toBytes(2));
    write(0, 16);
    // HBase rounds a region's own files up to a megabyte.
    assertThat(admin.getRegionMetrics(spent.server().getServerName(), TABLE))
        .map(region -> region.getStoreFileSize().get(Size.Unit.MEGABYTE))
        .containsExactly(3.0, 3.0);
  }

  @Test
  void aCompactionThatWouldFillTheDiskIsRefused() throws IOException {
    create(true);
    write(0, 1);
    try (RandomAccessFile sparse = new RandomAccessFile(mobFiles().get(0), "rw")) {
      sparse.setLength(2 * mobFolder().getTotalSpace());
    }
    assertThatThrownBy(() -> admin.majorCompact(TABLE, FAMILY)).hasMessageContaining("no room");
  }

  @Test
  void aPurgeTakesWhatAFailedFlushLeft() throws Exception {
    Path left = Files.createDirectories(folder.resolve("hbase/mobdir/.tmp")).resolve("file");
    Files.write(left, value(0));
    assertThat(hbase.purge()).isTrue();
    assertThat(left).doesNotExist();
  }

  @Test
  void whatAKillLeftHalfWrittenGoesAtTheNextStart(@TempDir Path other) throws IOException {
    Path left = Files.createDirectories(other.resolve("hbase/mobdir/.tmp")).resolve("file");
    Files.write(left, value(0));
    try (DataFolder data = DataFolder.lock(other)) {
      data.prepare();
    }
    assertThat(left).doesNotExist();
  }

  private static void create(boolean mob, byte[]... splits) throws IOException {
    admin.createTable(
        TableDescriptorBuilder.newBuilder(TABLE)
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setMobEnabled(mob).build())
            .build(),
        splits.length == 0 ? null : splits);
  }

  private static void write(int from, int to) throws IOException {
    try (Table table = connection.getTable(TABLE)) {
      for (int row = from; row < to; row++) {
        table.put(new Put(Bytes.toBytes(row)).addColumn(FAMILY, FAMILY, value(row)));
      }
    }
    for (HRegion region : spent.server().getRegions(TABLE)) {
      region.flush(true);
    }
  }

  private static void delete(TableName name, int row) throws IOException {
    try (Table table = connection.getTable(name)) {
      table.delete(new Delete(Bytes.toBytes(row)));
    }
  }

  private static void compact(TableName table) throws IOException {
    HRegion region = spent.server().getRegions(table).get(0);
    var before = List.copyOf(region.getStore(FAMILY).getStorefiles());
    admin.majorCompact(table);
    await()
        .pollInterval(Duration.ofMillis(10))
        .untilAsserted(
            () ->
                assertThat(region.getStore(FAMILY).getStorefiles())
                    .doesNotContainAnyElementsOf(before));
    region.waitForFlushesAndCompactions();
    dischargeCompactedFiles(table);
  }

  private static void dischargeCompactedFiles(TableName table) throws IOException {
    for (HRegion region : spent.server().getRegions(table)) {
      region.getStore(FAMILY).closeAndArchiveCompactedFiles();
    }
  }

  private static void cleanUntil(AtomicBoolean stop) {
    try {
      while (!stop.get()) {
        spent.mob().archiveUnused(TABLE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void assertHolds(TableName name, int from, int to) throws IOException {
    List<Integer> rows = new ArrayList<>();
    try (Table table = connection.getTable(name);
        ResultScanner scanner = table.getScanner(FAMILY)) {
      for (Result result : scanner) {
        rows.add(Bytes.toInt(result.getRow()));
        assertThat(result.value()).isEqualTo(value(Bytes.toInt(result.getRow())));
      }
    }
    assertThat(rows).isEqualTo(IntStream.range(from, to).boxed().toList());
  }

  private static byte[] value(int row) {
    byte[] value = new byte[VALUE_BYTES];
    new Random(row).nextBytes(value);
    return value;
  }

  private static long valuesOnDisk() {
    return List.of("mobdir", "data/default", "archive/data/default").stream()
            .map(part -> folder.resolve("hbase").resolve(part).toFile())
            .filter(File::exists)
            .mapToLong(FileUtils::sizeOfDirectory)
            .sum()
        / VALUE_BYTES;
  }

  private static List<File> mobFiles() {
    return FileUtils.listFiles(mobFolder(), null, true).stream().sorted().toList();
  }

  private static File mobFolder() {
    return folder.resolve("hbase/mobdir").toFile();
  }
}
