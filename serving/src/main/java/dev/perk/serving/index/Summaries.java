package dev.perk.serving.index;

import dev.perk.serving.analysis.Words;
import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.replica.ShardQuery;
import dev.perk.serving.replica.Summary;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.Bits;

/**
 * Describes the winners of one query. The index's positions say where the best stretch of a page
 * is, so only that stretch is decoded and analysed, however long the page.
 */
final class Summaries {
  private static final int WINDOW_WORDS = 20;
  private static final double ADJACENT_BONUS = 0.3;

  private final IndexReader reader;
  private final Ranking ranking;
  private final Snippets snippets;
  private final boolean explain;

  Summaries(IndexReader reader, ShardQuery query) {
    this.reader = reader;
    ParsedQuery parsed = ParsedQuery.parse(query.text());
    ranking = new Ranking(parsed, query);
    snippets = new Snippets(parsed);
    explain = query.explain();
  }

  Optional<Summary> of(String url) throws IOException {
    Term key = new Term(Fields.URL, url);
    for (LeafReaderContext context : reader.leaves()) {
      Bits live = context.reader().getLiveDocs();
      PostingsEnum docs = context.reader().postings(key, PostingsEnum.NONE);
      while (docs != null && docs.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
        if (live == null || live.get(docs.docID())) {
          return Optional.of(summarize(url, context.reader(), docs.docID()));
        }
      }
    }
    return Optional.empty();
  }

  private Summary summarize(String url, LeafReader segment, int doc) throws IOException {
    int best = bestPosition(segment, doc);
    int firstPassage = Math.max(0, best - Snippets.MOST_LEAD_WORDS - 1) / Fields.PASSAGE_WORDS;
    StoredPage stored =
        StoredPage.read(segment.storedFields(), doc, firstPassage, firstPassage + 1);
    Card card = stored.card();
    boolean useDescription = best < 0 && !card.description().isEmpty();
    String snippet =
        Snippets.around(
            Words.of(useDescription ? card.description() : stored.text()),
            Math.max(0, best) - firstPassage * Fields.PASSAGE_WORDS);
    PageValues values = new PageValues(segment);
    return new Summary(
        url,
        card.title(),
        snippets.highlights(card.title()),
        snippet,
        snippets.highlights(snippet),
        card.language(),
        values.rank(doc),
        card.fetchedAt(),
        card.changedAt(),
        card.publishedAt(),
        explain ? new PageScorer(segment, values, ranking).explain(doc) : null);
  }

  /** Where the window with the most of the query's worth starts, or -1 if the text has none. */
  private int bestPosition(LeafReader segment, int doc) throws IOException {
    long[] found = positionsAndTerms(segment, doc);
    int[] seenFrom = new int[ranking.terms.size()];
    Arrays.fill(seenFrom, -1);
    int best = -1;
    double bestWorth = 0;
    for (int from = 0; from < found.length; from++) {
      int start = position(found[from]);
      double worth = 0;
      for (int i = from; i < found.length && position(found[i]) < start + WINDOW_WORDS; i++) {
        int term = (int) found[i];
        if (seenFrom[term] != from) {
          seenFrom[term] = from;
          boolean adjacent = i > from && position(found[i]) - position(found[i - 1]) <= 1;
          worth += ranking.worth[term] * (adjacent ? 1 + ADJACENT_BONUS : 1);
        }
      }
      if (worth > bestWorth * 1.001) {
        bestWorth = worth;
        best = start;
      }
    }
    return best;
  }

  private long[] positionsAndTerms(LeafReader segment, int doc) throws IOException {
    Occurrences[] terms = Occurrences.of(segment, Fields.TEXT, ranking.terms);
    int size = 0;
    for (Occurrences term : terms) {
      size += term.count(doc);
    }
    long[] found = new long[size];
    for (int term = 0; term < terms.length; term++) {
      int[] positions = terms[term].positions(doc);
      for (int i = terms[term].count(doc) - 1; i >= 0; i--) {
        found[--size] = ((long) positions[i] << Integer.SIZE) | term;
      }
    }
    Arrays.sort(found);
    return found;
  }

  private static int position(long positionAndTerm) {
    return (int) (positionAndTerm >>> Integer.SIZE);
  }
}
