package dev.perk.bench.storage;

import dev.perk.bench.rig.Figures;
import dev.perk.bench.rig.TempFolder;
import dev.perk.embedded.EmbeddedHBase;
import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Table;
import dev.perk.schema.Family;
import dev.perk.schema.Regions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code perk bench bodies}. */
@Command(
    name = "bodies",
    description = "Counts the bytes that HBase writes for each byte of bodies, as they pile up.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class BodiesBench implements Callable<Integer> {
  private static final String NAMESPACE = "bodies";
  private static final Table TABLE = Table.named("pages");
  private static final TableName NAME = TableName.valueOf(NAMESPACE, TABLE.name());
  private static final Column<byte[]> BODY = TABLE.column("response", Codec.BYTES);

  // The embedded server's, before they are scaled.
  private static final long FLUSH_BYTES = 64L << 20;
  private static final long REGION_BYTES = 10L << 30;
  private static final List<String> OTHER_SIZES =
      List.of("hbase.hstore.compaction.min.size", "hbase.hstore.compaction.max.size");

  private static final int POINTS = 6;
  private static final int HOSTS = 100;
  private static final int SAMPLED_READS = 2000;
  private static final Duration POLL = Duration.ofMillis(200);

  @Spec private CommandSpec spec;

  @Option(names = "--megabytes", paramLabel = "N", description = "How much to store: 1024.")
  private int megabytes = 1024;

  @Option(
      names = "--scale",
      paramLabel = "N",
      description =
          "Divides the sizes of flushes, compactions and regions, so that the table acts as one N times as large: 32.")
  private int scale = 32;

  @Option(
      names = "--mob",
      paramLabel = "BYTES",
      description =
          "The size over which a body goes to a MOB file, or 0 for none, as on a cluster.")
  private @Nullable Long mob;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting of HBase for the family of long values, before it is scaled.")
  private Map<String, String> settings = Map.of();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<String> rows = new ArrayList<>();
  private long stored;

  /** The last three are bytes written for each byte stored so far. */
  private record Point(
      double actsAsGigabytes, int regions, int files, double log, double tableFiles, double all) {}

  private record Result(Map<String, Double> ratios, List<Point> points, double microsPerRead) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
    try (TempFolder scratch = TempFolder.create();
        EmbeddedHBase hbase = EmbeddedHBase.startWithDeferredSync(scratch.resolve("data"));
        Connection connection = ConnectionFactory.createConnection(hbase.configuration());
        Admin admin = connection.getAdmin();
        Percolator store =
            Percolator.builder(connection).namespace(NAMESPACE).tables(TABLE).open()) {
      configure(admin);
      WrittenBytes written = new WrittenBytes(scratch.resolve("data"));
      var unused =
          watcher.scheduleWithFixedDelay(written::look, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
      List<Point> points = new ArrayList<>();
      for (int halvings = POINTS - 1; halvings >= 0; halvings--) {
        fill(store, admin, ((long) megabytes << 20) >> halvings);
        points.add(measure(admin, written));
      }
      Map<String, Double> ratios = Map.of("writtenOverStored", points.get(POINTS - 1).all);
      Figures.print(new Result(ratios, points, read(store)), json, spec.commandLine().getOut());
      return 0;
    } finally {
      watcher.shutdownNow();
    }
  }

  private void configure(Admin admin) throws IOException {
    TableDescriptor table = admin.getDescriptor(NAME);
    ColumnFamilyDescriptorBuilder data =
        ColumnFamilyDescriptorBuilder.newBuilder(table.getColumnFamily(Family.DATA.bytes()));
    settings.forEach(data::setConfiguration);
    for (String key : OTHER_SIZES) {
      String own = data.build().getConfigurationValue(key);
      long bytes =
          own == null ? admin.getConfiguration().getLong(key, Long.MAX_VALUE) : Long.parseLong(own);
      data.setConfiguration(key, Long.toString(bytes / scale));
    }
    if (mob != null) {
      data.setMobEnabled(mob > 0).setMobThreshold(mob);
    }
    admin.modifyTable(
        TableDescriptorBuilder.newBuilder(table)
            .setMemStoreFlushSize(FLUSH_BYTES / scale)
            .setMaxFileSize(REGION_BYTES / scale)
            // Else families are flushed together below a size that is not scaled.
            .setValue(
                "hbase.hregion.percolumnfamilyflush.size.lower.bound",
                Long.toString(FLUSH_BYTES / scale / 3))
            .modifyColumnFamily(data.build())
            .build());
  }

  /** A crawl is far slower than compaction, so this waits for that after each flush's worth. */
  private void fill(Percolator store, Admin admin, long goal)
      throws IOException, InterruptedException {
    while (stored < goal) {
      Map<String, byte[]> batch = new HashMap<>();
      for (long end = stored + Math.min(1 << 20, FLUSH_BYTES / scale / 4); stored < end; ) {
        String row = "org.example.h%d/%x https".formatted(random.nextInt(HOSTS), random.nextLong());
        byte[] body = body();
        batch.put(row, body);
        rows.add(row);
        stored += body.length;
      }
      store.transact(tx -> batch.forEach((row, body) -> tx.set(row, BODY, body)));
      awaitCompactions(admin);
    }
  }

  /** As they are once compressed: pages of about 10 KB, and one in fifty a document of 300 KB. */
  private byte[] body() {
    double median = random.nextInt(50) == 0 ? 300_000 : 10_000;
    byte[] body = new byte[(int) Math.min(4 << 20, median * Math.exp(random.nextGaussian()))];
    random.nextBytes(body);
    return body;
  }

  private static void awaitCompactions(Admin admin) throws IOException, InterruptedException {
    while (Regions.areCompacting(admin, NAME)) {
      Thread.sleep(POLL.toMillis() / 10);
    }
  }

  private Point measure(Admin admin, WrittenBytes written)
      throws IOException, InterruptedException {
    // Until what the last flush set off has ended.
    for (long before = -1; before != written.inTableFiles(); written.look()) {
      before = written.inTableFiles();
      Thread.sleep(5 * POLL.toMillis());
      awaitCompactions(admin);
    }
    double log = (double) written.inLogs() / stored;
    double files = (double) written.inTableFiles() / stored;
    return new Point(
        Figures.rounded((double) stored * scale / (1 << 30)),
        admin.getRegions(NAME).size(),
        Regions.metrics(admin, NAME).stream().mapToInt(RegionMetrics::getStoreFileCount).sum(),
        Figures.rounded(log),
        Figures.rounded(files),
        Figures.rounded(log + files));
  }

  private double read(Percolator store) {
    long began = System.nanoTime();
    for (int i = 0; i < SAMPLED_READS; i++) {
      String row = rows.get(random.nextInt(rows.size()));
      var unused = store.read(now -> now.get(row, BODY)).orElseThrow();
    }
    return Figures.rounded((System.nanoTime() - began) / 1e3 / SAMPLED_READS);
  }
}
