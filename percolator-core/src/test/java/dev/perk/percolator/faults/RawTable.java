package dev.perk.percolator.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.codahale.metrics.MetricRegistry;
import dev.perk.percolator.MiniCluster;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.internal.store.CellStore.RawCell;
import dev.perk.percolator.internal.store.CellStore.Sweep;
import dev.perk.percolator.internal.store.HBaseCellStore;
import dev.perk.percolator.internal.txn.States;
import dev.perk.schema.CellState;
import dev.perk.schema.Family;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;

/** One table as HBase itself sees it, and what an operator can do to it. */
public record RawTable(String namespace, String table) {
  public TableName name() {
    return TableName.valueOf(namespace, table);
  }

  /** Every version in a family, on the rows that begin with a prefix. */
  public List<RawCell> cells(Family family, String rowPrefix) {
    List<RawCell> cells = new ArrayList<>();
    RowRange rows = RowRange.prefix(rowPrefix);
    new HBaseCellStore(MiniCluster.connection(), namespace, new MetricRegistry())
        .scan(
            new Sweep(table, family, null, rows, 0, Long.MAX_VALUE, Integer.MAX_VALUE, 0),
            cells::add);
    return cells;
  }

  public List<CellState> states(String rowPrefix) {
    return cells(Family.STATE, rowPrefix).stream().map(States::decode).toList();
  }

  /** Rewrites the table's files, which removes delete markers and what they hide. */
  public void compact() throws IOException {
    for (HRegion region : regions()) {
      region.flush(true);
      region.compact(true);
    }
  }

  public long bytes() throws IOException {
    long bytes = 0;
    for (HRegion region : regions()) {
      region.flush(true);
      bytes += region.getStores().stream().mapToLong(HStore::getStorefilesSize).sum();
    }
    return bytes;
  }

  /** Splits a region behind the clients' backs, and returns once both halves serve. */
  public void splitAt(String row) throws IOException {
    // A region cannot split while it still shares files with its parent.
    compact();
    for (HRegion region : regions()) {
      for (HStore store : region.getStores()) {
        store.closeAndArchiveCompactedFiles();
      }
    }
    try (Connection own =
            ConnectionFactory.createConnection(MiniCluster.connection().getConfiguration());
        Admin admin = own.getAdmin();
        RegionLocator locator = own.getRegionLocator(name())) {
      byte[] key = row.getBytes(UTF_8);
      byte[] parent = locator.getRegionLocation(key, true).getRegion().getRegionName();
      admin.splitRegionAsync(parent, key).get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IOException(e);
    }
  }

  public List<HRegion> regions() {
    return MiniCluster.utility().getMiniHBaseCluster().getRegions(name());
  }
}
