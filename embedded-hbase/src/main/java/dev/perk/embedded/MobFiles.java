package dev.perk.embedded;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.backup.HFileArchiver;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.mob.MobUtils;
import org.apache.hadoop.hbase.regionserver.HMobStore;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.util.CommonFSUtils;

/**
 * The MOB files of one family, which hold its large values. They lie outside the regions, whose
 * store files refer to them.
 *
 * @param regions those of the table that were online, in the order of their rows
 */
record MobFiles(HRegionServer server, List<HRegion> regions, HMobStore first) {
  /** One for each family of the table that has MOB storage, if any region is online. */
  static List<MobFiles> of(HRegionServer server, TableName table) {
    List<HRegion> regions = new ArrayList<>(server.getRegions(table));
    regions.sort(Comparator.comparing(HRegion::getRegionInfo, RegionInfo.COMPARATOR));
    return regions.stream()
        .limit(1)
        .flatMap(region -> region.getStores().stream())
        .filter(HMobStore.class::isInstance)
        .map(store -> new MobFiles(server, regions, (HMobStore) store))
        .toList();
  }

  long bytes() throws IOException {
    return filesIn(first.getPath()).stream().mapToLong(FileStatus::getLen).sum();
  }

  /**
   * The files that no region refers to, or ever will. Absent whenever that is in doubt.
   *
   * <p>The order matters. A flush or a compaction adds its MOB file before the store file that
   * refers to it, so the regions must be seen at rest between the listing and the references.
   */
  Optional<List<Path>> unused() throws IOException {
    List<Path> listed = filesIn(first.getPath()).stream().map(FileStatus::getPath).toList();
    if (listed.isEmpty()) {
      return Optional.of(listed);
    }
    if (!coversAllRows() || !regions.stream().allMatch(MobFiles::isAtRest)) {
      return Optional.empty();
    }
    Set<String> used = new HashSet<>();
    for (HRegion region : regions) {
      // A region that closes, as it does to split, forgets its files.
      if (!addReferences(region.getStore(family()), used) || !region.isAvailable()) {
        return Optional.empty();
      }
    }
    return Optional.of(listed.stream().filter(file -> !used.contains(referredName(file))).toList());
  }

  /** HBase deletes it from the archive once no snapshot, and no clone of one, needs it. */
  void archive(Path file) throws IOException {
    TableName table = first.getTableName();
    HFileArchiver.archiveStoreFile(
        server.getConfiguration(),
        server.getFileSystem(),
        MobUtils.getMobRegionInfo(table),
        CommonFSUtils.getTableDir(MobUtils.getMobHome(server.getConfiguration()), table),
        family(),
        file);
  }

  byte[] family() {
    return first.getColumnFamilyDescriptor().getName();
  }

  private boolean coversAllRows() {
    byte[] next = HConstants.EMPTY_START_ROW;
    for (HRegion region : regions) {
      if (!Arrays.equals(region.getRegionInfo().getStartKey(), next)) {
        return false;
      }
      next = region.getRegionInfo().getEndKey();
    }
    return next.length == 0;
  }

  private static boolean isAtRest(HRegion region) {
    return region.waitForFlushes(1) && region.getCompactionState() == CompactionState.NONE;
  }

  /** False if the store has a file whose references are unknown. */
  private boolean addReferences(HStore store, Set<String> used) throws IOException {
    // A failed compaction can leave a file that the store would load at its next start.
    Set<String> unknown = new HashSet<>();
    filesIn(store.getStoreContext().getFamilyStoreDirectoryPath())
        .forEach(file -> unknown.add(file.getPath().getName()));
    List<HStoreFile> files = new ArrayList<>(store.getStorefiles());
    // Scanners that were opened before a compaction still read these.
    files.addAll(store.getCompactedFiles());
    for (HStoreFile file : files) {
      byte[] references = file.getMetadataValue(HStoreFile.MOB_FILE_REFS);
      if (references != null) {
        used.addAll(MobUtils.deserializeMobFileRefs(references).build().values());
        unknown.remove(file.getPath().getName());
      }
    }
    return unknown.isEmpty();
  }

  /**
   * A clone of a snapshot has links named {@code TABLE=REGION-FILE}, and refers to the files.
   * {@code HFileLink} does not recognize those of MOB files.
   */
  private static String referredName(Path file) {
    return file.getName().substring(file.getName().lastIndexOf('-') + 1);
  }

  private List<FileStatus> filesIn(Path folder) throws IOException {
    FileStatus[] found = CommonFSUtils.listStatus(server.getFileSystem(), folder);
    return found == null ? List.of() : Arrays.stream(found).filter(FileStatus::isFile).toList();
  }
}
