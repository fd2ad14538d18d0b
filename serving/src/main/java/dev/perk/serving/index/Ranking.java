package dev.perk.serving.index;

import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.query.ParsedQuery.Typed;
import dev.perk.serving.replica.ShardQuery;
import dev.perk.serving.replica.Signal;
import dev.perk.serving.replica.Statistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.util.BytesRef;

/** What a query's terms are worth. It depends on the whole index, and on no one shard. */
final class Ranking {
  /**
   * Two words that follow each other in the query, as indexes into {@link #terms}.
   *
   * @param between how many words like "the" stand between them
   */
  record Neighbours(int first, int second, int between, double worth) {}

  final List<BytesRef> terms;
  final double[] worth;
  final List<Neighbours> neighbours = new ArrayList<>();
  final int[] symbols;
  final List<BytesRef> labels;

  /** The query's distinct words as they were typed, and what each is worth. */
  final List<BytesRef> spellings = new ArrayList<>();

  final double[] spellingWorth;

  /** The worth of all the words together. */
  final double wholeWorth;

  final double averageLength;
  final long now;
  final Set<Signal> ignored = EnumSet.noneOf(Signal.class);

  Ranking(ParsedQuery parsed, ShardQuery query) {
    Statistics statistics = query.statistics();
    List<String> texts = parsed.terms();
    terms = texts.stream().map(BytesRef::new).toList();
    worth = texts.stream().mapToDouble(statistics::rarity).toArray();
    parsed.pairs().stream().distinct().forEach(pair -> worth[texts.indexOf(pair)] *= Weights.PAIR);
    symbols = parsed.symbols().stream().mapToInt(texts::indexOf).distinct().toArray();
    labels = Arrays.stream(Label.values()).map(kind -> kind.term(parsed.label())).toList();

    spellingWorth = new double[parsed.words().size()];
    boolean skipFillers = parsed.words().stream().filter(word -> !word.filler()).count() > 1;
    int previous = -1;
    int between = 0;
    for (Typed word : parsed.words()) {
      int term = texts.indexOf(word.stem());
      if (skipFillers && word.filler()) {
        between++;
      } else {
        if (previous >= 0 && previous != term) {
          double mean = (worth[previous] + worth[term]) / 2;
          neighbours.add(new Neighbours(previous, term, between, mean));
        }
        previous = term;
        between = 0;
      }
      BytesRef spelling = new BytesRef(word.folded());
      if (!spellings.contains(spelling)) {
        spellingWorth[spellings.size()] = worth[term];
        spellings.add(spelling);
      }
    }
    wholeWorth = Arrays.stream(spellingWorth).sum();
    averageLength = Math.max(1, statistics.words() / (double) Math.max(1, statistics.pages()));
    now = query.now().toEpochMilli();
    ignored.addAll(query.without());
  }
}
