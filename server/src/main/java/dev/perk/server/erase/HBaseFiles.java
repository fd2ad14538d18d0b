package dev.perk.server.erase;

import dev.perk.embedded.EmbeddedHBase;
import dev.perk.schema.Regions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.replication.ReplicationPeerDescription;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/**
 * The files of a namespace's tables.
 *
 * @param embedded null on a cluster, whose files only HBase itself can reach
 */
public record HBaseFiles(Connection connection, String namespace, @Nullable EmbeddedHBase embedded)
    implements ErasureSteps.StoreFiles {
  private static final long POLL_MILLIS = 250;

  /** HBase does not show a compaction that is only queued, so this is how long one may be. */
  private static final int MAX_IDLE_POLLS = 2400;

  private static final int SETTLING_POLLS = 4;

  @Override
  public List<String> purge() throws IOException, InterruptedException {
    try (Admin admin = connection.getAdmin()) {
      List<String> snapshots = snapshots(admin);
      if (embedded != null) {
        if (!embedded.purge() && snapshots.isEmpty()) {
          throw new IOException("HBase has yet to delete its old files.");
        }
        return snapshots;
      }
      List<String> unreached = new ArrayList<>(snapshots);
      unreached.addAll(compact(admin));
      unreached.addAll(rollLogs(admin));
      unreached.addAll(replicationPeers(admin));
      unreached.add(
          "HBase keeps replaced table files in its archive, and old logs in oldWALs, until its cleaners delete them: about ten minutes by default. A log stays until every region with edits in it has flushed, other tenants' too.");
      unreached.add("The file system's own trash, snapshots and backups are out of reach.");
      unreached.add(
          "A shard server that is stopped keeps its index until it has started again, and so do index folders that no server uses.");
      return unreached;
    }
  }

  private List<String> snapshots(Admin admin) throws IOException {
    List<String> names =
        admin.listSnapshots().stream()
            .filter(snapshot -> snapshot.getTableName().getNamespaceAsString().equals(namespace))
            .map(SnapshotDescription::getName)
            .sorted()
            .toList();
    return names.isEmpty()
        ? List.of()
        : List.of(
            "These HBase snapshots keep what they had; delete those that have the pages: "
                + String.join(", ", names)
                + ".");
  }

  private List<String> compact(Admin admin) throws IOException, InterruptedException {
    List<String> unreached = new ArrayList<>();
    for (TableName table : admin.listTableNamesByNamespace(namespace)) {
      try {
        admin.flush(table);
        if (!compact(admin, table)) {
          unreached.add(
              "HBase has yet to carry out the major compaction of "
                  + table
                  + ", and until then its files hold the pages.");
        }
      } catch (AccessDeniedException e) {
        unreached.add(
            "This account may not compact "
                + table
                + ", so its files hold the pages until someone runs flush and major_compact on it.");
      }
    }
    return unreached;
  }

  private static boolean compact(Admin admin, TableName table)
      throws IOException, InterruptedException {
    Map<String, Long> before = lastCompactions(admin, table);
    admin.majorCompact(table);
    for (int idle = 0, settled = 0; idle < MAX_IDLE_POLLS; Thread.sleep(POLL_MILLIS)) {
      boolean isIdle = !Regions.areCompacting(admin, table);
      boolean isDone =
          isIdle
              && lastCompactions(admin, table).entrySet().stream()
                  .allMatch(region -> region.getValue() > before.getOrDefault(region.getKey(), 0L));
      idle = isIdle ? idle + 1 : 0;
      settled = isDone ? settled + 1 : 0;
      if (settled == SETTLING_POLLS) {
        return true;
      }
    }
    return false;
  }

  /** For each region that has files, the time of the oldest that a major compaction wrote, or 0. */
  private static Map<String, Long> lastCompactions(Admin admin, TableName table)
      throws IOException {
    Map<String, Long> times = new HashMap<>();
    for (RegionMetrics region : Regions.metrics(admin, table)) {
      if (region.getStoreFileCount() > 0) {
        times.put(region.getNameAsString(), region.getLastMajorCompactionTimestamp());
      }
    }
    return times;
  }

  private static List<String> rollLogs(Admin admin) throws IOException {
    try {
      for (ServerName server : admin.getRegionServers()) {
        admin.rollWALWriter(server);
      }
      return List.of();
    } catch (AccessDeniedException e) {
      return List.of(
          "This account may not roll the region servers' logs, so they hold the pages until they next roll, hourly by default.");
    }
  }

  private static List<String> replicationPeers(Admin admin) throws IOException {
    try {
      List<String> peers =
          admin.listReplicationPeers().stream().map(ReplicationPeerDescription::getPeerId).toList();
      return peers.isEmpty()
          ? List.of()
          : List.of(
              "If the tables are replicated, these peers need a major compaction of their own: "
                  + String.join(", ", peers)
                  + ".");
    } catch (AccessDeniedException e) {
      return List.of(
          "This account may not see whether the tables are replicated, or others' snapshots of them.");
    }
  }
}
