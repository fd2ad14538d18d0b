package dev.perk.serving.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * One word as it was written, with the terms that it is indexed under. Immutable.
 *
 * <p>Nearly every word of a page has been seen before, so folding, stemming, splitting and encoding
 * are done once and remembered.
 */
public final class Word {
  // Threads race on the slots without harm: all of a Word's fields are final.
  private static final @Nullable Word[] RECENT = new Word[1 << 17];

  private final char[] written;
  private final int hash;
  private final String folded;
  private final String stem;
  private final BytesRef foldedBytes;
  private final BytesRef[] terms;

  private Word(String written) {
    this.written = written.toCharArray();
    hash = written.hashCode();
    folded = Spelling.fold(written);
    stem = Spelling.stem(folded);
    List<String> all = new ArrayList<>(List.of(stem));
    for (String part : parts(written)) {
      String term = Spelling.stem(Spelling.fold(part));
      if (!all.contains(term)) {
        all.add(term);
      }
    }
    terms = all.stream().map(BytesRef::new).toArray(BytesRef[]::new);
    foldedBytes = folded.equals(stem) ? terms[0] : new BytesRef(folded);
  }

  static Word of(char[] text, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + text[i];
    }
    int slot = (hash * 0x9E3779B9) >>> 15;
    Word word = RECENT[slot];
    if (word == null || word.hash != hash || !word.isWrittenAt(text, start, end)) {
      word = new Word(new String(text, start, end - start));
      RECENT[slot] = word;
    }
    return word;
  }

  private boolean isWrittenAt(char[] text, int start, int end) {
    if (written.length != end - start) {
      return false;
    }
    for (int i = 0; i < written.length; i++) {
      if (written[i] != text[start + i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Word word && Arrays.equals(written, word.written));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** In lower case and without accents. */
  public String folded() {
    return folded;
  }

  /** The term that stands for the whole word. */
  public String stem() {
    return stem;
  }

  BytesRef foldedBytes() {
    return foldedBytes;
  }

  /** The stem, and then the stems of an identifier's parts. */
  BytesRef[] terms() {
    return terms;
  }

  /** The pieces of {@code foo_bar}, {@code fooBar} or {@code HTMLParser}; none for a plain word. */
  private static List<String> parts(String word) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < word.length(); i++) {
      boolean underscore = word.charAt(i) == '_';
      if (underscore || startsHump(word, i)) {
        if (i > start) {
          parts.add(word.substring(start, i));
        }
        start = underscore ? i + 1 : i;
      }
    }
    if (start > 0 && start < word.length()) {
      parts.add(word.substring(start));
    }
    return parts;
  }

  private static boolean startsHump(String word, int at) {
    if (at == 0 || !Character.isUpperCase(word.charAt(at))) {
      return false;
    }
    // Two lower-case letters must follow a run of capitals, or "URLs" would split before "Ls".
    return Character.isLowerCase(word.charAt(at - 1))
        || (at + 2 < word.length()
            && Character.isLowerCase(word.charAt(at + 1))
            && Character.isLowerCase(word.charAt(at + 2)));
  }
}
