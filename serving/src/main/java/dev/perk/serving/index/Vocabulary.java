package dev.perk.serving.index;

import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.replica.Candidate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.search.spell.SuggestWord;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;

/**
 * Offers words from the index itself, so there is no dictionary to keep current. Each offer is
 * checked against the live pages, because a removed page's words linger until a merge.
 */
final class Vocabulary {
  private static final int CORRECTIONS = 8;
  private static final int COMPLETIONS = 24;
  private static final int MOST_WORDS_SCANNED = 20_000;

  private record Counted(String word, int pages) {}

  private final IndexSearcher searcher;

  Vocabulary(IndexSearcher searcher) {
    this.searcher = searcher;
  }

  List<Candidate> corrections(List<String> words) throws IOException {
    DirectSpellChecker checker = new DirectSpellChecker();
    checker.setMinQueryLength(3);
    // The root asks only about words that no live page has, however many dead ones do.
    checker.setMaxQueryFrequency(1e9f);
    List<Candidate> candidates = new ArrayList<>();
    for (String word : words) {
      checker.setMaxEdits(word.length() < 6 ? 1 : 2);
      checker.setMinPrefix(word.length() < 5 ? 1 : 0);
      Term term = new Term(Fields.VOCABULARY, word);
      for (SuggestWord similar :
          checker.suggestSimilar(term, CORRECTIONS, searcher.getIndexReader())) {
        int pages = searcher.count(having(similar.string));
        if (pages > 0) {
          candidates.add(new Candidate(word, similar.string, similar.score, pages));
        }
      }
    }
    return candidates;
  }

  List<Candidate> completions(ParsedQuery context, String prefix) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    for (Counted common : commonest(new BytesRef(prefix))) {
      BooleanQuery.Builder both =
          new BooleanQuery.Builder().add(having(common.word()), Occur.FILTER);
      if (!context.required().isEmpty()) {
        both.add(Matching.of(context), Occur.FILTER);
      }
      int pages = searcher.count(both.build());
      if (pages > 0) {
        candidates.add(new Candidate(prefix, common.word(), 1, pages));
      }
    }
    return candidates;
  }

  private Iterable<Counted> commonest(BytesRef prefix) throws IOException {
    PriorityQueue<Counted> best = new PriorityQueue<>(Comparator.comparingInt(Counted::pages));
    Terms terms = MultiTerms.getTerms(searcher.getIndexReader(), Fields.VOCABULARY);
    TermsEnum words = terms == null ? TermsEnum.EMPTY : terms.iterator();
    BytesRef word = words.seekCeil(prefix) == TermsEnum.SeekStatus.END ? null : words.term();
    for (int scanned = 0;
        word != null && StringHelper.startsWith(word, prefix) && scanned < MOST_WORDS_SCANNED;
        scanned++, word = words.next()) {
      best.add(new Counted(word.utf8ToString(), words.docFreq()));
      if (best.size() > COMPLETIONS) {
        best.remove();
      }
    }
    return best;
  }

  private static TermQuery having(String word) {
    return new TermQuery(new Term(Fields.VOCABULARY, word));
  }
}
