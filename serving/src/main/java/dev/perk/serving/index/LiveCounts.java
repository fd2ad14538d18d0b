package dev.perk.serving.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.SmallFloat;

/** Counts over a segment's live documents. Lucene's own counts include the deleted ones. */
final class LiveCounts {
  private static final Cache<LeafReader, Long> WORDS = Caffeine.newBuilder().weakKeys().build();

  private LiveCounts() {}

  /** The length of all main texts. */
  static long words(LeafReader segment) throws IOException {
    Long known = WORDS.getIfPresent(segment);
    if (known != null) {
      return known;
    }
    long words = 0;
    Bits live = segment.getLiveDocs();
    NumericDocValues lengths = lengths(segment, Fields.TEXT);
    for (int doc; (doc = lengths.nextDoc()) != DocIdSetIterator.NO_MORE_DOCS; ) {
      if (live == null || live.get(doc)) {
        words += SmallFloat.byte4ToInt((byte) lengths.longValue());
      }
    }
    WORDS.put(segment, words);
    return words;
  }

  static NumericDocValues lengths(LeafReader segment, String field) throws IOException {
    NumericDocValues norms = segment.getNormValues(field);
    return norms == null ? DocValues.emptyNumeric() : norms;
  }

  /** How many pages have a term in their main text. */
  static long pagesWith(LeafReader segment, String text) throws IOException {
    Term term = new Term(Fields.TEXT, text);
    Bits live = segment.getLiveDocs();
    if (live == null) {
      return segment.docFreq(term);
    }
    long pages = 0;
    PostingsEnum postings = segment.postings(term, PostingsEnum.NONE);
    while (postings != null && postings.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
      pages += live.get(postings.docID()) ? 1 : 0;
    }
    return pages;
  }
}
