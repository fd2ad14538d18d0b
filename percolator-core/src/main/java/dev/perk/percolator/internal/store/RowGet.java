package dev.perk.percolator.internal.store;

import dev.perk.percolator.internal.store.CellStore.RawCell;
import dev.perk.percolator.internal.store.CellStore.Read;
import dev.perk.schema.CellAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/** Neighbouring reads that differ only in column, as one get: the server's cost is per get. */
final class RowGet {
  private final List<Read> reads;
  private final int from;
  private int to;

  private RowGet(List<Read> reads, int index) {
    this.reads = reads;
    this.from = index;
    this.to = index + 1;
  }

  /** The gets for these reads, by table. */
  static Map<String, List<RowGet>> of(List<Read> reads) {
    Map<String, List<RowGet>> byTable = new LinkedHashMap<>();
    RowGet last = null;
    for (int i = 0; i < reads.size(); i++) {
      Read read = reads.get(i);
      if (last != null && last.canTake(read)) {
        last.to++;
      } else {
        last = new RowGet(reads, i);
        byTable.computeIfAbsent(read.cell().table(), table -> new ArrayList<>()).add(last);
      }
    }
    return byTable;
  }

  private boolean canTake(Read next) {
    Read first = reads.get(from);
    return first.cell().row().equals(next.cell().row())
        && first.cell().table().equals(next.cell().table())
        && first.family() == next.family()
        && first.from() == next.from()
        && first.before() == next.before()
        && first.versions() == next.versions();
  }

  CellAddress firstCell() {
    return reads.get(from).cell();
  }

  Get toGet() throws IOException {
    Read first = reads.get(from);
    Get get = new Get(first.cell().rowBytes());
    for (Read read : reads.subList(from, to)) {
      get.addColumn(read.family().bytes(), read.cell().columnBytes());
    }
    return get.setTimeRange(first.from(), first.before()).readVersions(first.versions());
  }

  /** Puts each read's versions at that read's index. */
  void answer(Result result, List<List<RawCell>> answers) {
    if (result.isEmpty()) {
      return;
    }
    for (int i = from; i < to; i++) {
      CellAddress address = reads.get(i).cell();
      byte[] column = address.columnBytes();
      List<RawCell> versions = new ArrayList<>(1);
      for (Cell cell : result.rawCells()) {
        if (CellUtil.matchingQualifier(cell, column)) {
          versions.add(new RawCell(address, cell.getTimestamp(), CellUtil.cloneValue(cell)));
        }
      }
      answers.set(i, versions);
    }
  }
}
