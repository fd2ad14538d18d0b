package dev.perk.serving.index;

import dev.perk.serving.replica.Hit;
import dev.perk.serving.replica.Hits;
import dev.perk.serving.replica.Order;
import dev.perk.serving.replica.Placing;
import dev.perk.serving.replica.ShardQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;

/** Counts a shard's matches and keeps the best, in memory that does not grow with the matches. */
final class BestHits {
  private static final int MATCHES_BETWEEN_CLOCK_READS = 1024;

  private final ShardQuery query;
  private final Ranking ranking;
  private final long deadline;
  private List<Hit> kept = new ArrayList<>();
  private long total;
  private boolean complete = true;

  // What a further hit must reach to have a chance. A site that has hits already needs more.
  private final Map<Long, Double> siteBars = new HashMap<>();
  private double bar = Double.NEGATIVE_INFINITY;

  BestHits(ShardQuery query, Ranking ranking) {
    this.query = query;
    this.ranking = ranking;
    deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(query.budgetMillis());
  }

  void collect(IndexSearcher searcher, Query matching) throws IOException {
    Weight weight =
        searcher.createWeight(searcher.rewrite(matching), ScoreMode.COMPLETE_NO_SCORES, 1);
    for (LeafReaderContext segment : searcher.getIndexReader().leaves()) {
      Scorer matches = complete ? weight.scorer(segment) : null;
      if (matches != null) {
        collect(segment.reader(), matches.iterator());
      }
    }
  }

  private void collect(LeafReader segment, DocIdSetIterator matches) throws IOException {
    int doc = matches.nextDoc();
    if (doc == DocIdSetIterator.NO_MORE_DOCS) {
      return;
    }
    Bits live = segment.getLiveDocs();
    PageValues values = new PageValues(segment);
    PageScorer scorer = new PageScorer(segment, values, ranking);
    for (; complete && doc != DocIdSetIterator.NO_MORE_DOCS; doc = matches.nextDoc()) {
      if (live == null || live.get(doc)) {
        consider(doc, values, scorer);
        complete = ++total % MATCHES_BETWEEN_CLOCK_READS != 0 || System.nanoTime() - deadline < 0;
      }
    }
  }

  private void consider(int doc, PageValues values, PageScorer scorer) throws IOException {
    double score = 0;
    if (query.order() == Order.DATE) {
      if ((double) values.date(doc) < bar) {
        return;
      }
    } else {
      if (scorer.roughCeiling(doc) < bar) {
        return;
      }
      double ceiling = scorer.ceiling(doc);
      if (ceiling < bar) {
        return;
      }
      double needed = siteBars.getOrDefault(values.site(doc), bar);
      if (ceiling < needed) {
        return;
      }
      score = scorer.score();
      if (score < needed) {
        return;
      }
    }
    kept.add(
        new Hit(values.url(doc), values.cluster(doc), values.site(doc), score, values.date(doc)));
    if (kept.size() >= 2 * query.count()) {
      raiseBars();
    }
  }

  private void raiseBars() {
    kept = new ArrayList<>(Placing.best(kept, query.order(), query.count()));
    if (query.order() == Order.DATE) {
      bar = (double) kept.get(kept.size() - 1).date();
      return;
    }
    Map<Long, Integer> counts = new HashMap<>();
    siteBars.clear();
    for (Hit hit : kept) {
      bar = hit.score() * Placing.discount(counts.merge(hit.site(), 1, Integer::sum) - 1);
      siteBars.put(hit.site(), hit.score());
    }
    // Either it beats its site's last hit, or it beats the last of all in spite of the discount.
    counts.forEach(
        (site, count) ->
            siteBars.merge(site, Math.nextDown(bar / Placing.discount(count)), Math::min));
  }

  Hits hits(String version) {
    return new Hits(version, total, complete, Placing.best(kept, query.order(), query.count()));
  }
}
