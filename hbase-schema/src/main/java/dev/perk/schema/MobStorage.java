package dev.perk.schema;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Whether values over 100 KB go to HBase's MOB files, which merges and splits do not rewrite.
 *
 * @param isSafe false where HBase's own cleaner looks after those files: after a region splits, it
 *     deletes some that are still in use. The embedded HBase has another.
 */
public record MobStorage(boolean isSafe) {
  private static final String SAFE_CLEANER = "PerkMobCleaner";

  /** HBase can read the MOB files only while the family has them enabled, so this is "off". */
  private static final long NO_VALUE_IS_LARGER = Integer.MAX_VALUE;

  private static final int MAX_COMPACTIONS = 10;
  private static final long POLL_MILLIS = 100;

  public static MobStorage of(Admin admin) throws IOException {
    return new MobStorage(admin.getMasterCoprocessorNames().contains(SAFE_CLEANER));
  }

  /**
   * Fits a table of an earlier release, or one restored from another HBase. If that changes it, it
   * is unavailable for a moment, while its regions reopen.
   */
  void adopt(Admin admin, TableDescriptor table) throws IOException {
    ColumnFamilyDescriptor data = table.getColumnFamily(Family.DATA.bytes());
    ColumnFamilyDescriptorBuilder changed = ColumnFamilyDescriptorBuilder.newBuilder(data);
    if (isSafe && !data.isMobEnabled()) {
      admin.modifyColumnFamily(table.getTableName(), changed.setMobEnabled(true).build());
    } else if (!isSafe && data.isMobEnabled() && data.getMobThreshold() < NO_VALUE_IS_LARGER) {
      admin.modifyColumnFamily(
          table.getTableName(), changed.setMobThreshold(NO_VALUE_IS_LARGER).build());
      // It moves the values back into the regions.
      admin.majorCompact(table.getTableName(), Family.DATA.bytes());
    }
  }

  /**
   * Copies the large values that a clone of a snapshot shares with its origin. HBase would leave
   * them out of the clone's own snapshots.
   */
  public void detachClone(Connection connection, TableName name)
      throws IOException, InterruptedException {
    try (Admin admin = connection.getAdmin()) {
      TableDescriptor table = admin.getDescriptor(name);
      if (!table.getColumnFamily(Family.DATA.bytes()).isMobEnabled()) {
        return;
      }
      adopt(admin, table);
      for (int tries = 0; sharesValues(connection, name, admin.getRegions(name)); tries++) {
        if (tries == MAX_COMPACTIONS) {
          throw new IOException("HBase could not compact " + name + "; its log has the cause.");
        }
        admin.majorCompact(name, Family.DATA.bytes());
        while (admin.getCompactionState(name) != CompactionState.NONE) {
          Thread.sleep(POLL_MILLIS);
        }
      }
    }
  }

  /** A reference to a MOB file ends with the name of the region that wrote it. */
  private static boolean sharesValues(
      Connection connection, TableName name, List<RegionInfo> regions) throws IOException {
    Set<String> own = regions.stream().map(RegionInfo::getEncodedName).collect(toSet());
    Scan references =
        new Scan()
            .addFamily(Family.DATA.bytes())
            .readAllVersions()
            .setCacheBlocks(false)
            .setAttribute("hbase.mob.scan.raw", Bytes.toBytes(true))
            .setAttribute("hbase.mob.scan.ref.only", Bytes.toBytes(true));
    try (Table table = connection.getTable(name);
        ResultScanner scanner = table.getScanner(references)) {
      for (Result row; (row = scanner.next()) != null; ) {
        for (Cell cell : row.rawCells()) {
          String file = new String(CellUtil.cloneValue(cell), ISO_8859_1);
          if (!own.contains(file.substring(file.lastIndexOf('_') + 1))) {
            return true;
          }
        }
      }
      return false;
    }
  }
}
