package dev.perk.schema;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;

/** What the servers say of a table's regions, at this moment. */
public final class Regions {
  private Regions() {}

  /** Of those that are online. */
  public static List<RegionMetrics> metrics(Admin admin, TableName table) throws IOException {
    List<RegionMetrics> regions = new ArrayList<>();
    for (ServerName server : admin.getRegionServers()) {
      regions.addAll(admin.getRegionMetrics(server, table));
    }
    return regions;
  }

  /** {@link Admin#getCompactionState} can throw a null pointer while a region splits. */
  public static boolean areCompacting(Admin admin, TableName table) throws IOException {
    return metrics(admin, table).stream()
        .anyMatch(region -> region.getCompactionState() != CompactionState.NONE);
  }
}
