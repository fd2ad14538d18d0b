package dev.perk.percolator.soak;

import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.CommitUnknownException;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.Table;
import dev.perk.percolator.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Transactions that read a few lists and append to some, recorded for the checker. */
final class AppendWorkload {
  static final Table LISTS = Table.named("lists").splitAt(List.of("4"));

  private static final int ROWS_AT_A_TIME = 8;
  private static final int ATTEMPTS_PER_SET_OF_ROWS = 600;
  // Padded, so that lists outgrow their states and both ways of storing a value are used.
  private static final Column<List<Long>> LIST =
      LISTS.column(
          "list",
          Codec.fields(
              (ids, out) -> out.list(ids, (id, item) -> item.text("%040d".formatted(id))),
              in -> in.list(item -> Long.valueOf(item.text()))));

  private final String name;
  private final AtomicLong ids = new AtomicLong();
  private final AtomicLong clock = new AtomicLong();
  private final Collection<Attempt> history = new ConcurrentLinkedQueue<>();

  /** Workloads with different names share no row. */
  AppendWorkload(String name) {
    this.name = name;
  }

  void step(Percolator percolator, Random random) {
    long id = ids.getAndIncrement();
    List<String> rows =
        random
            .ints(0, ROWS_AT_A_TIME)
            .distinct()
            .limit(1 + random.nextInt(4))
            .mapToObj(row -> row + "/" + name + "/" + id / ATTEMPTS_PER_SET_OF_ROWS + ".")
            .toList();
    Set<String> appendTo =
        Set.copyOf(rows.subList(0, random.nextInt(Math.min(4, rows.size() + 1))));
    List<Attempt.Seen> reads = new ArrayList<>();
    Attempt.Ending ending = Attempt.Ending.ABORTED;
    long began = clock.incrementAndGet();
    try (Transaction tx = percolator.begin()) {
      Map<String, List<Long>> lists = tx.getAll(rows, LIST);
      rows.forEach(row -> reads.add(new Attempt.Seen(row, lists.getOrDefault(row, List.of()))));
      // A scan, since a second get would be answered from the transaction's memory.
      List<Long> again =
          tx.scan(RowRange.prefix(rows.get(0)), LIST)
              .flatMap(entry -> entry.getValue().stream())
              .toList();
      reads.add(new Attempt.Seen(rows.get(0), again));
      for (String row : appendTo) {
        List<Long> longer = new ArrayList<>(lists.getOrDefault(row, List.of()));
        longer.add(id);
        tx.set(row, LIST, longer);
      }
      tx.commit();
      ending = Attempt.Ending.COMMITTED;
    } catch (CommitUnknownException e) {
      ending = Attempt.Ending.UNKNOWN;
      throw e;
    } finally {
      history.add(new Attempt(id, began, clock.incrementAndGet(), ending, reads, appendTo));
    }
  }

  Map<Attempt.Ending, Long> writersByEnding() {
    return history.stream()
        .filter(attempt -> !attempt.appendedTo().isEmpty())
        .collect(Collectors.groupingBy(Attempt::ending, TreeMap::new, Collectors.counting()));
  }

  /** Call it when no step is under way. */
  List<HistoryChecker.Anomaly> check(Percolator percolator) {
    Set<String> rows = new HashSet<>();
    history.forEach(attempt -> rows.addAll(attempt.appendedTo()));
    return HistoryChecker.check(history, percolator.read(now -> now.getAll(rows, LIST)));
  }
}
