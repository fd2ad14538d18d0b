package dev.perk.embedded;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ScheduledChore;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.mob.MobUtils;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.slf4j.LoggerFactory;

/**
 * Archives the MOB files that compactions have replaced. It stands in for HBase's own cleaner,
 * which also takes those of a region that has split or been cloned, though they are still in use.
 */
final class MobCleaner extends ScheduledChore {
  /** The master shows this among its coprocessors, so that clients know MOB storage is safe. */
  static final String NAME = "PerkMobCleaner";

  private static final int PERIOD_MILLIS = 30_000;

  private final HMaster master;
  private final HRegionServer server;

  MobCleaner(HMaster master, HRegionServer server) {
    super(NAME, server, PERIOD_MILLIS, PERIOD_MILLIS);
    this.master = master;
    this.server = server;
  }

  /** Returns false if the table was too busy, so that some may be left. */
  @CanIgnoreReturnValue
  synchronized boolean archiveUnused(TableName table) throws IOException {
    List<MobFiles> families = MobFiles.of(server, table);
    for (MobFiles family : families) {
      Optional<List<Path>> unused = family.unused();
      // A snapshot lists the store files first, and later the MOB files that they need.
      if (unused.isEmpty() || master.getSnapshotManager().isTableTakingAnySnapshot(table)) {
        return false;
      }
      for (Path file : unused.get()) {
        family.archive(file);
      }
    }
    // With all its regions closed for a moment, a table seems to have no families.
    return !families.isEmpty() || !hasMobFamily(table);
  }

  private boolean hasMobFamily(TableName table) throws IOException {
    TableDescriptor descriptor = server.getTableDescriptors().get(table);
    return descriptor != null && MobUtils.hasMobColumns(descriptor);
  }

  @Override
  protected void chore() {
    try {
      for (TableName table : server.getOnlineTables()) {
        archiveUnused(table);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(MobCleaner.class).warn("Replaced MOB files will go later", e);
    }
  }
}
