package dev.perk.embedded;

import com.google.common.collect.Sets;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.master.cleaner.HFileCleaner;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionContext;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.regionserver.throttle.NoLimitThroughputController;

/** Rids the folder of the logs and table files in which deleted cells live on. */
record SpentFiles(HMaster master, HRegionServer server, MobCleaner mob, Path root) {
  private static final long POLL_MILLIS = 100;

  /** Many times as long as the cleaners keep a file that no snapshot needs. */
  private static final int CLEANINGS = 60;

  /** See {@link EmbeddedHBase#purge}. */
  boolean purge() throws IOException, InterruptedException {
    Set<String> spent = logs().keySet();
    Set<String> unfinished = filesIn(DataFolder.UNFINISHED_MOB).keySet();
    Set<TableName> tables = server.getOnlineTables();
    retireLogs();
    for (HRegion region : server.getRegions()) {
      if (!region.getRegionInfo().getTable().isSystemTable()) {
        // A compaction keeps whatever an open scanner could still see.
        for (long now = region.getMVCC().getReadPoint(); region.getSmallestReadPoint() < now; ) {
          pause();
        }
        for (HStore store : region.getStores()) {
          rewrite(region, store);
        }
      }
    }
    // Every flush and compaction has ended since, so what is still there is of one that failed.
    for (String file : unfinished) {
      Files.deleteIfExists(root.resolve(DataFolder.UNFINISHED_MOB).resolve(file));
    }
    for (TableName table : tables) {
      if (!archiveMobFiles(table)) {
        return false;
      }
    }
    Set<String> awaited = Sets.union(spent, filesIn("archive/data", "oldWALs").keySet());
    for (int i = 0; i < CLEANINGS; i++) {
      // A log is archived by a later roll, once it has been closed in the background.
      if (!Collections.disjoint(spent, logs().keySet())) {
        retireLogs();
      }
      clean();
      if (Collections.disjoint(awaited, filesIn("archive/data", "oldWALs", "WALs").keySet())) {
        return true;
      }
      pause();
    }
    return false;
  }

  /** The bytes of the logs that a restart would read. */
  long logBytes() {
    return logs().values().stream().mapToLong(Long::longValue).sum();
  }

  /** Starts new logs and flushes every region, after which the old logs are archived. */
  void retireLogs() throws IOException, InterruptedException {
    roll();
    for (HRegion region : server.getRegions()) {
      // It refuses while another flush is under way, which may have begun before the roll.
      while (region.isAvailable()
          && region.flush(true).getResult() == HRegion.FlushResult.Result.CANNOT_FLUSH) {
        pause();
      }
    }
    roll();
  }

  private void roll() throws InterruptedException {
    server.getWalRoller().requestRollAll();
    server.getWalRoller().waitUntilWalRollFinished();
  }

  private void rewrite(HRegion region, HStore store) throws IOException, InterruptedException {
    while (store.getStorefilesCount() > 0 && !compactWhole(region, store)) {
      pause();
    }
    for (List<HStoreFile> replaced = List.copyOf(store.getCompactedFiles()); ; pause()) {
      store.closeAndArchiveCompactedFiles();
      if (Collections.disjoint(replaced, store.getCompactedFiles())) {
        return;
      }
    }
  }

  /**
   * False if another compaction has some of the files, and so keeps their delete markers. Also for
   * the first one after a split, which HBase gives a priority that leaves the MOB files alone.
   */
  private static boolean compactWhole(HRegion region, HStore store) throws IOException {
    if (!region.isAvailable()) {
      throw new IOException("The region " + region + " has closed.");
    }
    store.triggerMajorCompaction();
    Optional<CompactionContext> compaction =
        store.requestCompaction(Store.PRIORITY_USER, CompactionLifeCycleTracker.DUMMY, null);
    if (compaction.isEmpty()) {
      return false;
    }
    CompactionRequest request = compaction.get().getRequest();
    boolean isWhole = request.isAllFiles() && request.getPriority() == Store.PRIORITY_USER;
    return region.compact(compaction.get(), store, NoLimitThroughputController.INSTANCE) && isWhole;
  }

  private boolean archiveMobFiles(TableName table) throws IOException, InterruptedException {
    for (int i = 0; i < CLEANINGS; i++) {
      if (mob.archiveUnused(table)) {
        return true;
      }
      pause();
      server.getRegions(table).forEach(HRegion::waitForFlushesAndCompactions);
    }
    return false;
  }

  private void clean() throws IOException, InterruptedException {
    try {
      master.getLogCleaner().triggerCleanerNow().get();
      for (HFileCleaner cleaner : master.getHFileCleaners()) {
        cleaner.triggerCleanerNow().get();
      }
    } catch (ExecutionException e) {
      throw new IOException("HBase could not delete its old files.", e);
    }
  }

  private Map<String, Long> logs() {
    return filesIn("WALs");
  }

  /**
   * Their sizes by name, which a file keeps when it is archived. The master's own files hold no
   * cell of a table, and go by a schedule of their own.
   */
  private Map<String, Long> filesIn(String... folders) {
    Map<String, Long> files = new HashMap<>();
    Deque<File> open = new ArrayDeque<>();
    Stream.of(folders).forEach(folder -> open.add(root.resolve(folder).toFile()));
    // Unlike Files.walk, this does not fail when HBase moves a file meanwhile.
    while (!open.isEmpty()) {
      File next = open.remove();
      File[] children = next.listFiles();
      if (children != null) {
        open.addAll(List.of(children));
      } else if (next.isFile()
          && !next.getName().contains("$masterlocal")
          && !next.getName().endsWith(".meta")) {
        files.put(next.getName(), next.length());
      }
    }
    return files;
  }

  private void pause() throws IOException, InterruptedException {
    if (server.isStopped() || server.isAborted()) {
      throw new IOException("HBase has stopped.");
    }
    Thread.sleep(POLL_MILLIS);
  }
}
