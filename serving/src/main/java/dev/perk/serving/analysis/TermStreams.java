package dev.perk.serving.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.BytesTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.util.AttributeFactory;
import org.apache.lucene.util.BytesRef;

/** Hands words to Lucene. Each stream can be read once. */
public final class TermStreams {
  /** Keeps phrases and proximity from reaching from one heading or anchor into the next. */
  private static final int LINE_GAP = 16;

  private TermStreams() {}

  /** Every term of running text, at the position of its word. */
  public static TokenStream running(Words words) {
    return new Positioned(words, 0, Set.of());
  }

  /** Every term of a text whose lines have nothing to do with each other. */
  public static TokenStream lines(Words words) {
    return new Positioned(words, LINE_GAP, Set.of());
  }

  /** The terms of a text, less those of words that are known; for a field without positions. */
  public static TokenStream beyond(Set<Word> known, Words words) {
    return new Positioned(words, 0, known);
  }

  /** Each word once, unstemmed, as spelling and autocomplete offer it. */
  public static TokenStream vocabulary(Set<Word> words) {
    List<BytesRef> terms = new ArrayList<>(words.size());
    words.forEach(word -> terms.add(word.foldedBytes()));
    return of(terms);
  }

  /** Just these terms. */
  public static TokenStream of(Collection<BytesRef> terms) {
    Iterator<BytesRef> remaining = terms.iterator();
    return new Terms() {
      @Override
      public boolean incrementToken() {
        return remaining.hasNext() && emit(remaining.next(), 1);
      }
    };
  }

  private abstract static class Terms extends TokenStream {
    private final BytesTermAttribute term = addAttribute(BytesTermAttribute.class);
    private final PositionIncrementAttribute step = addAttribute(PositionIncrementAttribute.class);

    Terms() {
      super(AttributeFactory.DEFAULT_ATTRIBUTE_FACTORY);
    }

    final boolean emit(BytesRef bytes, int positions) {
      term.setBytesRef(bytes);
      step.setPositionIncrement(positions);
      return true;
    }
  }

  private static final class Positioned extends Terms {
    private final Words words;
    private final int lineGap;
    private final Set<Word> known;
    private final boolean isFiltering;
    private int index;
    private int emitted;

    Positioned(Words words, int lineGap, Set<Word> known) {
      this.words = words;
      this.lineGap = lineGap;
      this.known = known;
      isFiltering = !known.isEmpty();
    }

    @Override
    public boolean incrementToken() {
      while (index < words.size()) {
        Word word = words.get(index);
        BytesRef[] terms = word.terms();
        int next = emitted++;
        if (next == 0) {
          if (!isFiltering || !known.contains(word)) {
            return emit(terms[0], lineGap > 0 && words.startsLine(index) ? lineGap : 1);
          }
          emitted = terms.length;
          continue;
        }
        if (next < terms.length) {
          return emit(terms[next], 0);
        }
        String extra = null;
        if (next == terms.length && words.isBetweenSpaces(index)) {
          index++;
          emitted = 0;
        } else if (next == terms.length) {
          extra = words.symbol(index);
        } else {
          extra = words.pair(index++);
          emitted = 0;
        }
        if (extra != null) {
          // A stream may not begin with a step of 0.
          return emit(new BytesRef(extra), isFiltering ? 1 : 0);
        }
      }
      return false;
    }
  }
}
