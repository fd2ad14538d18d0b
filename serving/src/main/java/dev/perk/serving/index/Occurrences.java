package dev.perk.serving.index;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** Where one term stands in one field, for documents visited in increasing order. */
final class Occurrences {
  private static final int[] NONE = {};

  private final @Nullable PostingsEnum postings;
  private int[] positions = NONE;
  private int positionsOf = -1;

  private Occurrences(@Nullable PostingsEnum postings) {
    this.postings = postings;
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

  boolean isIn(int doc) throws IOException {
    return postings != null
        && (postings.docID() < doc ? postings.advance(doc) : postings.docID()) == doc;
  }

  int count(int doc) throws IOException {
    return postings != null && isIn(doc) ? postings.freq() : 0;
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
