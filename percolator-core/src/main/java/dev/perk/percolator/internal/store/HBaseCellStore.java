package dev.perk.percolator.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.protobuf.ServiceException;
import dev.perk.percolator.PercolatorException;
import dev.perk.percolator.StoreUnavailableException;
import dev.perk.schema.CellAddress;
import dev.perk.schema.Family;
import dev.perk.schema.Regions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MultiRowMutationService;
import org.jspecify.annotations.Nullable;

/** Turns each request into one call of the HBase client. */
public final class HBaseCellStore implements CellStore {
  private static final int SCAN_ROWS_PER_CALL = 2000;

  private final Connection connection;
  private final String namespace;
  private final Map<String, TableName> names = new ConcurrentHashMap<>();
  // The client's own cache of regions costs microseconds, and is asked about every cell.
  private final Map<String, RegionInfo> lastRegions = new ConcurrentHashMap<>();
  private final Map<Object, WriteThrottle> throttles = new ConcurrentHashMap<>();
  private final Counter calls;
  private final Counter cellsRead;
  private final Counter cellsWritten;

  public HBaseCellStore(Connection connection, String namespace, MetricRegistry metrics) {
    this.connection = connection;
    this.namespace = namespace;
    this.calls = metrics.counter("percolator.hbase.calls");
    this.cellsRead = metrics.counter("percolator.hbase.cells.read");
    this.cellsWritten = metrics.counter("percolator.hbase.cells.written");
  }

  @Override
  public List<List<RawCell>> read(List<Read> requests) {
    cellsRead.inc(requests.size());
    List<List<RawCell>> answers = new ArrayList<>(Collections.nCopies(requests.size(), List.of()));
    RowGet.of(requests)
        .forEach(
            (table, gets) -> {
              Result[] results = get(table, gets);
              for (int i = 0; i < results.length; i++) {
                gets.get(i).answer(results[i], answers);
              }
            });
    return answers;
  }

  private Result[] get(String name, List<RowGet> rows) {
    calls.inc();
    Object region = regionOf(rows.get(0).firstCell());
    // The client's pool would only add two switches of thread to a batch for one server.
    boolean oneRegion = rows.stream().allMatch(row -> regionOf(row.firstCell()).equals(region));
    try (Table table =
        connection.getTable(
            tableName(name), oneRegion ? MoreExecutors.newDirectExecutorService() : null)) {
      List<Get> gets = new ArrayList<>(rows.size());
      for (RowGet row : rows) {
        gets.add(row.toGet());
      }
      return table.get(gets);
    } catch (IOException | RuntimeException e) {
      throw unavailable("read " + name, e);
    }
  }

  @Override
  public void scan(Sweep sweep, Predicate<RawCell> visitor) {
    if (sweep.rows().isEmpty() || sweep.from() >= sweep.before()) {
      return;
    }
    calls.inc();
    try (Table table = connection.getTable(tableName(sweep.table()));
        ResultScanner scanner = table.getScanner(toScan(sweep))) {
      for (Result result; (result = next(scanner, sweep)) != null; ) {
        cellsRead.inc(result.size());
        String row = new String(result.getRow(), UTF_8);
        for (Cell cell : result.rawCells()) {
          String column = new String(CellUtil.cloneQualifier(cell), UTF_8);
          CellAddress address = new CellAddress(sweep.table(), row, column);
          if (!visitor.test(new RawCell(address, cell.getTimestamp(), CellUtil.cloneValue(cell)))) {
            return;
          }
        }
      }
    } catch (IOException e) {
      throw unavailable("scan " + sweep.table(), e);
    }
  }

  // The client wraps some failures unchecked, and the visitor's own must not be taken for those.
  private static @Nullable Result next(ResultScanner scanner, Sweep sweep) throws IOException {
    try {
      return scanner.next();
    } catch (RuntimeException e) {
      throw unavailable("scan " + sweep.table(), e);
    }
  }

  private static Scan toScan(Sweep sweep) throws IOException {
    Scan scan =
        new Scan()
            .withStartRow(sweep.rows().start().getBytes(UTF_8))
            .setTimeRange(sweep.from(), sweep.before())
            .readVersions(sweep.versions())
            .setCaching(SCAN_ROWS_PER_CALL);
    String end = sweep.rows().end();
    if (end != null) {
      scan.withStopRow(end.getBytes(UTF_8));
    }
    String column = sweep.column();
    if (column == null) {
      scan.addFamily(sweep.family().bytes());
    } else {
      scan.addColumn(sweep.family().bytes(), column.getBytes(UTF_8));
    }
    return sweep.rowLimit() > 0
        ? scan.setLimit(sweep.rowLimit()).setReadType(Scan.ReadType.PREAD)
        : scan.setAllowPartialResults(true).setCacheBlocks(false);
  }

  @Override
  public boolean apply(List<Condition> conditions, List<Edit> edits) {
    CellAddress first = edits.get(0).cell();
    calls.inc();
    cellsWritten.inc(edits.size());
    try (Table table = connection.getTable(tableName(first.table()))) {
      var request = EndpointRequest.of(conditions, edits);
      // The catalog's writes are few, and without the oracle's mark nobody could even read.
      if (!first.table().equals(Catalog.TABLE)) {
        throttles
            .computeIfAbsent(regionOf(first), region -> new WriteThrottle())
            .admit(table, first.rowBytes(), request.getSerializedSize());
      }
      var response =
          MultiRowMutationService.newBlockingStub(table.coprocessorService(first.rowBytes()))
              .mutateRows(null, request);
      return response.getProcessed();
    } catch (IOException | ServiceException | RuntimeException e) {
      if (isOutOfRange(e)) {
        forgetRegions(first.table());
        throw new RegionChangedException(e);
      }
      throw unavailable("write to " + first.table(), e);
    }
  }

  private static boolean isOutOfRange(Throwable failure) {
    return Throwables.getCausalChain(failure).toString().contains("Requested row out of range");
  }

  private void forgetRegions(String table) {
    try (RegionLocator locator = connection.getRegionLocator(tableName(table))) {
      locator.clearRegionLocationCache();
      lastRegions.remove(table);
    } catch (IOException e) {
      throw unavailable("find the regions of " + table, e);
    }
  }

  @Override
  public Object regionOf(CellAddress cell) {
    byte[] row = cell.rowBytes();
    RegionInfo last = lastRegions.get(cell.table());
    if (last != null && last.containsRow(row)) {
      return last.getEncodedName();
    }
    try (RegionLocator locator = connection.getRegionLocator(tableName(cell.table()))) {
      RegionInfo region = locator.getRegionLocation(row).getRegion();
      lastRegions.put(cell.table(), region);
      return region.getEncodedName();
    } catch (IOException | RuntimeException e) {
      throw unavailable("find the regions of " + cell.table(), e);
    }
  }

  @Override
  public void compact(String table, Family family) {
    try (Admin admin = connection.getAdmin()) {
      admin.flush(tableName(table), family.bytes());
      admin.majorCompact(tableName(table), family.bytes());
    } catch (IOException e) {
      throw unavailable("compact " + table, e);
    }
  }

  @Override
  public long sizeOf(String table) {
    try (Admin admin = connection.getAdmin()) {
      return Regions.metrics(admin, tableName(table)).stream()
          .mapToLong(region -> (long) region.getStoreFileSize().get(Size.Unit.BYTE))
          .sum();
    } catch (IOException e) {
      throw unavailable("measure " + table, e);
    }
  }

  private TableName tableName(String table) {
    return names.computeIfAbsent(table, name -> TableName.valueOf(namespace, name));
  }

  private static PercolatorException unavailable(String action, Exception failure) {
    if (Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof InterruptedException
                    || cause.getClass() == InterruptedIOException.class)) {
      // The client swallows the flag.
      Thread.currentThread().interrupt();
    }
    String reason = Throwables.getRootCause(failure).toString().lines().findFirst().orElse("");
    return new StoreUnavailableException("Could not " + action + " in HBase: " + reason, failure);
  }
}
