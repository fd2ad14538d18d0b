package dev.perk.embedded;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ScheduledChore;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.master.HMaster;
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

  /** The names of the MOB files of the tables that are online. */
  Set<String> files() throws IOException {
    Set<String> names = new HashSet<>();
    for (TableName table : server.getOnlineTables()) {
      for (MobFiles family : MobFiles.of(server, table)) {
        family.list().forEach(file -> names.add(file.getPath().getName()));
      }
    }
    return names;
  }

  /** It passes over a table that is busy. */
  synchronized void archiveUnused() throws IOException {
    for (TableName table : server.getOnlineTables()) {
      for (MobFiles family : MobFiles.of(server, table)) {
        List<Path> unused = family.unused();
        // A snapshot lists the store files first, and later the MOB files that they need.
        if (!master.getSnapshotManager().isTableTakingAnySnapshot(table)) {
          for (Path file : unused) {
            family.archive(file);
          }
        }
      }
    }
  }

  @Override
  protected void chore() {
    try {
      archiveUnused();
    } catch (IOException e) {
      LoggerFactory.getLogger(MobCleaner.class).warn("Replaced MOB files will go later", e);
    }
  }
}
