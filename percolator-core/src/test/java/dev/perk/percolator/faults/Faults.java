package dev.perk.percolator.faults;

import dev.perk.percolator.internal.store.CellStore;
import dev.perk.percolator.internal.store.CellStore.Condition;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.percolator.internal.store.CellStore.RawCell;
import dev.perk.percolator.internal.store.CellStore.Read;
import dev.perk.percolator.internal.store.CellStore.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Stands between one process and the real HBase, and applies whichever fault is set. */
public final class Faults implements UnaryOperator<CellStore> {
  private volatile Fault fault = Fault.NONE;

  public void set(Fault fault) {
    this.fault = fault;
  }

  public void clear() {
    set(Fault.NONE);
  }

  /** Stops the first matching call before it is sent. */
  public Pause pauseBefore(Predicate<Call> which) {
    Pause pause = new Pause();
    set(pause.once(which));
    return pause;
  }

  @Override
  public CellStore apply(CellStore hbase) {
    return new ForwardingStore(hbase) {
      @Override
      public List<List<RawCell>> read(List<Read> reads) {
        if (reads.isEmpty()) {
          return List.of();
        }
        Call call = new Call(reads.get(0).cell().table(), reads, List.of(), List.of());
        return send(call, () -> hbase.read(reads));
      }

      @Override
      public void scan(Sweep sweep, Predicate<RawCell> visitor) {
        Supplier<List<RawCell>> scan =
            () -> {
              List<RawCell> cells = new ArrayList<>();
              hbase.scan(sweep, cells::add);
              return cells;
            };
        for (RawCell cell : send(new Call(sweep.table(), List.of(), List.of(), List.of()), scan)) {
          if (!visitor.test(cell)) {
            return;
          }
        }
      }

      @Override
      public boolean apply(List<Condition> conditions, List<Edit> edits) {
        Call call = new Call(edits.get(0).cell().table(), List.of(), conditions, edits);
        return send(call, () -> hbase.apply(conditions, edits));
      }
    };
  }

  private <T> T send(Call call, Supplier<T> hbase) {
    AtomicReference<T> answer = new AtomicReference<>();
    fault.strike(call, () -> answer.set(hbase.get()));
    return answer.get();
  }
}
