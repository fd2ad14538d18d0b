package dev.perk.schema;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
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
      Set<String> shared = filesInUse(connection, name);
      for (int tries = 0; !shared.isEmpty(); tries++) {
        if (tries == MAX_COMPACTIONS) {
          throw new IOException("HBase could not compact " + name + "; its log has the cause.");
        }
        admin.majorCompact(name, Family.DATA.bytes());
        while (Regions.areCompacting(admin, name)) {
          Thread.sleep(POLL_MILLIS);
        }
        shared.retainAll(filesInUse(connection, name));
      }
    }
  }

  /** The names of the MOB files to which the table's cells refer. */
  private static Set<String> filesInUse(Connection connection, TableName name) throws IOException {
    Set<String> files = new HashSet<>();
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
          // The value's length comes first.
          byte[] reference = CellUtil.cloneValue(cell);
          files.add(Bytes.toString(reference, Integer.BYTES));
        }
      }
      return files;
    }
  }
}
