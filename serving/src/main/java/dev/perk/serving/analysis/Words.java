package dev.perk.serving.analysis;

import java.util.Arrays;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * A text cut into words. A word is a run of letters, digits and underscores, or one character of a
 * script such as Chinese. Its index in the text is its position in the index.
 */
public final class Words {
  /** Longer runs are data, not words. They are found by their start. */
  private static final int LONGEST_WORD = 80;

  private static final String BEFORE_SYMBOLS = "([{<\"'`“‘|/,=";

  private final String text;

  /** Without the optimising compiler, reading an array is several times as fast as a string. */
  private final char[] chars;

  private @Nullable Word[] words;
  private int[] bounds;
  private int size;

  private Words(String text) {
    this.text = text;
    chars = text.toCharArray();
    words = new Word[text.length() / 5 + 2];
    bounds = new int[2 * words.length];
  }

  public static Words of(String text) {
    Words words = new Words(text);
    char[] chars = words.chars;
    int at = 0;
    while (at < chars.length) {
      int first = chars[at] < Character.MIN_SURROGATE ? chars[at] : text.codePointAt(at);
      int kind = Characters.kind(first);
      int end = at + Character.charCount(first);
      if (kind == Characters.LETTER || kind == Characters.UNSPACED) {
        end = words.wordEnd(end, kind == Characters.LETTER);
        words.add(at, end);
      }
      at = end;
    }
    return words;
  }

  private int wordEnd(int from, boolean takesLetters) {
    int at = from;
    while (at < chars.length) {
      int next = chars[at] < Character.MIN_SURROGATE ? chars[at] : text.codePointAt(at);
      int kind = Characters.kind(next);
      if (!(kind == Characters.LETTER && takesLetters) && kind != Characters.MARK) {
        break;
      }
      at += Character.charCount(next);
    }
    return at;
  }

  private void add(int start, int end) {
    if (size == words.length) {
      words = Arrays.copyOf(words, 2 * size);
      bounds = Arrays.copyOf(bounds, 4 * size);
    }
    bounds[2 * size] = start;
    bounds[2 * size + 1] = end;
    size++;
  }

  public String text() {
    return text;
  }

  public int size() {
    return size;
  }

  public Word get(int index) {
    Word word = words[index];
    if (word == null) {
      word = Word.of(chars, start(index), Math.min(end(index), start(index) + LONGEST_WORD));
      words[index] = word;
    }
    return word;
  }

  public void addTo(Set<Word> distinct) {
    for (int i = 0; i < size; i++) {
      distinct.add(get(i));
    }
  }

  /** True of most words, which then have no {@link #pair} or {@link #symbol}. */
  boolean isBetweenSpaces(int index) {
    return charAt(bounds[2 * index] - 1) <= ' ' && charAt(bounds[2 * index + 1]) <= ' ';
  }

  public int start(int index) {
    return bounds[2 * index];
  }

  public int end(int index) {
    return bounds[2 * index + 1];
  }

  public boolean isUnspaced(int index) {
    return Characters.kind(text.codePointAt(start(index))) == Characters.UNSPACED;
  }

  public boolean startsLine(int index) {
    if (index == 0) {
      return true;
    }
    for (int at = end(index - 1); at < start(index); at++) {
      if (text.charAt(at) == '\n') {
        return true;
      }
    }
    return false;
  }

  /**
   * The term for this word and the next, where they belong together: {@code os.path}, {@code
   * std::vector}, or two neighbouring characters of a script without spaces.
   */
  public @Nullable String pair(int index) {
    if (index + 1 >= size) {
      return null;
    }
    int end = end(index);
    int gap = start(index + 1) - end;
    if (gap == 0) {
      return isUnspaced(index) && isUnspaced(index + 1)
          ? get(index).folded() + get(index + 1).folded()
          : null;
    }
    return (gap == 1 && text.charAt(end) == '.') || (gap == 2 && text.startsWith("::", end))
        ? get(index).folded() + '.' + get(index + 1).folded()
        : null;
  }

  /** The term for a word with symbols that change its meaning: C++, C#, .NET, --force, $HOME. */
  public @Nullable String symbol(int index) {
    int after = symbolsAfter(index);
    if (after > 0) {
      return get(index).folded() + text.substring(end(index), end(index) + after);
    }
    int before = symbolsBefore(index);
    return before == 0
        ? null
        : text.substring(start(index) - before, start(index)) + get(index).folded();
  }

  /** How many characters after a word are part of its {@link #symbol}. */
  public int symbolsAfter(int index) {
    int end = end(index);
    char next = charAt(end);
    if (next == '+') {
      return charAt(end + 1) == '+' ? 2 : 0;
    }
    return next == '#' && end - start(index) == 1 ? 1 : 0;
  }

  /** How many characters before a word are part of its {@link #symbol}. */
  public int symbolsBefore(int index) {
    int start = start(index);
    char previous = charAt(start - 1);
    if (previous != '-' && previous != '.' && previous != '$' && previous != '@') {
      return 0;
    }
    int count = previous == '-' && charAt(start - 2) == '-' ? 2 : 1;
    char outside = charAt(start - count - 1);
    boolean standsAlone = Character.isWhitespace(outside) || BEFORE_SYMBOLS.indexOf(outside) >= 0;
    return standsAlone && Character.isLetter(text.charAt(start)) ? count : 0;
  }

  /** Whether the word, or a part of it, is indexed under one of these terms. */
  public boolean hasTerm(int index, Set<BytesRef> terms) {
    for (BytesRef term : get(index).terms()) {
      if (terms.contains(term)) {
        return true;
      }
    }
    return false;
  }

  /** The stems from this word on as one term, equal for two texts that say the same thing. */
  public String label(int first) {
    StringJoiner label = new StringJoiner(" ");
    for (int i = first; i < size; i++) {
      label.add(get(i).stem());
    }
    return label.toString();
  }

  private char charAt(int at) {
    return at < 0 || at >= chars.length ? ' ' : chars[at];
  }
}
