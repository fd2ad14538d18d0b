package example;

import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Observer;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Queue;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.Snapshot;
import dev.perk.percolator.Table;
import dev.perk.percolator.Transaction;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.NullMarked;

/**
 * How often each word occurs in a changing set of documents. A change costs as much as the words it
 * adds and removes, and however common a word is, its writers never conflict.
 */
@NullMarked
public final class WordCounts implements AutoCloseable {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]{1,100}");

  private static final Table DOCUMENTS = Table.named("documents");
  private static final Column<String> TEXT = DOCUMENTS.column("text", Codec.STRING);
  private static final Column<String> COUNTED_TEXT = DOCUMENTS.column("counted", Codec.STRING);

  private static final Table WORDS = Table.named("words");
  private static final Column<Long> COUNT = WORDS.column("count", Codec.LONG);

  private record Delta(String word, long by) {}

  private static final Codec<Delta> DELTA =
      Codec.fields(
          (delta, out) -> out.text(delta.word()).number(delta.by()),
          in -> new Delta(in.text(), in.number()));
  private static final Queue<Delta> DELTAS =
      Queue.named("deltas", 8, DELTA)
          .combining(Delta::word, (a, b) -> new Delta(a.word(), a.by() + b.by()));

  private final Percolator percolator;

  /** Any number of processes may do this, and then share the observers' work. */
  public WordCounts(Connection hbase) {
    percolator =
        Percolator.builder(hbase)
            .namespace("word_count")
            .tables(DOCUMENTS, WORDS)
            .observers(
                Observer.ofColumn("split", TEXT, WordCounts::split),
                Observer.ofQueue("add", DELTAS, WordCounts::add))
            .open();
  }

  public void put(String name, String text) {
    percolator.transact(tx -> tx.set(name, TEXT, text));
  }

  public void remove(String name) {
    percolator.transact(tx -> tx.delete(name, TEXT));
  }

  /** The counts of the words that begin with a prefix, once every change has been counted. */
  public Map<String, Long> counts(String prefix) throws InterruptedException {
    if (!percolator.awaitIdle(Duration.ofMinutes(1))) {
      throw new IllegalStateException("The observers are still busy: " + percolator.backlog());
    }
    Map<String, Long> counts = new LinkedHashMap<>();
    try (Snapshot now = percolator.snapshot()) {
      now.scan(RowRange.prefix(prefix), COUNT).forEach(e -> counts.put(e.getKey(), e.getValue()));
    }
    return counts;
  }

  /** Withdraws the words of the text that was counted last, and sends those of the new one. */
  private static void split(Transaction tx, List<String> names) {
    Map<String, String> texts = tx.getAll(names, TEXT);
    tx.getAll(names, COUNTED_TEXT).values().forEach(old -> send(tx, old, -1));
    for (String name : names) {
      String text = texts.get(name);
      if (text == null) {
        tx.delete(name, COUNTED_TEXT);
      } else {
        send(tx, text, 1);
        tx.set(name, COUNTED_TEXT, text);
      }
    }
  }

  private static void send(Transaction tx, String text, long by) {
    WORD.matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(match -> new Delta(match.group(), by))
        .forEach(d -> tx.send(DELTAS, Math.floorMod(d.word().hashCode(), DELTAS.partitions()), d));
  }

  /** Each word belongs to one partition, so this is the only writer of its count. */
  private static void add(Transaction tx, int partition, List<Delta> deltas) {
    List<Delta> changes = deltas.stream().filter(delta -> delta.by() != 0).toList();
    Map<String, Long> counts = tx.getAll(changes.stream().map(Delta::word).toList(), COUNT);
    for (Delta delta : changes) {
      long count = counts.getOrDefault(delta.word(), 0L) + delta.by();
      if (count == 0) {
        tx.delete(delta.word(), COUNT);
      } else {
        tx.set(delta.word(), COUNT, count);
      }
    }
  }

  @Override
  public void close() {
    percolator.close();
  }
}
