package dev.perk.serving.index;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Where one term stands in one field, for documents visited in increasing order. */
final class Occurrences {
  private static final int[] NONE = {};

  private final @Nullable PostingsEnum postings;
  private int[] positions = NONE;
  private int positionsOf = -1;

  // Copies of the postings' state, since most questions can be answered without moving them.
  private int current;
  private int countInCurrent;

  private Occurrences(@Nullable PostingsEnum postings) {
    this.postings = postings;
    current = postings == null ? DocIdSetIterator.NO_MORE_DOCS : -1;
  }

  /** One for each term, in the same order. */
  static Occurrences[] of(LeafReader segment, String field, List<BytesRef> terms)
      throws IOException {
    Terms indexed = segment.terms(field);
    TermsEnum dictionary = indexed == null ? TermsEnum.EMPTY : indexed.iterator();
    int detail =
        indexed != null && indexed.hasPositions() ? PostingsEnum.POSITIONS : PostingsEnum.NONE;
    Occurrences[] all = new Occurrences[terms.size()];
    for (int i = 0; i < all.length; i++) {
      boolean found = dictionary.seekExact(terms.get(i));
      all[i] = new Occurrences(found ? dictionary.postings(null, detail) : null);
    }
    return all;
  }

  boolean isExhausted() {
    return current == DocIdSetIterator.NO_MORE_DOCS;
  }

  boolean isIn(int doc) throws IOException {
    if (current < doc) {
      moveTo(doc);
    }
    return current == doc;
  }

  int count(int doc) throws IOException {
    return isIn(doc) ? countInCurrent : 0;
  }

  private void moveTo(int doc) throws IOException {
    if (postings != null) {
      current = current == doc - 1 ? postings.nextDoc() : postings.advance(doc);
      countInCurrent = isExhausted() ? 0 : postings.freq();
    }
  }

  /** The first {@link #count} elements are the positions, in order. */
  int[] positions(int doc) throws IOException {
    if (postings != null && positionsOf != doc) {
      int count = count(doc);
      positions = ArrayUtil.grow(positions, count);
      for (int i = 0; i < count; i++) {
        positions[i] = postings.nextPosition();
      }
      positionsOf = doc;
    }
    return positions;
  }
}
