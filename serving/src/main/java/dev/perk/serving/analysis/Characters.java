package dev.perk.serving.analysis;

import java.lang.Character.UnicodeScript;

/** Sorts characters by the part they play in a word. */
final class Characters {
  static final int SEPARATOR = 0;
  static final int LETTER = 1;

  /** Belongs to the letter before it. */
  static final int MARK = 2;

  /** A letter of a script that does not reliably put spaces between words. */
  static final int UNSPACED = 3;

  private static final byte[] ASCII = new byte[0x80];
  private static final int FIRST_UNSPACED = 0x0e00;

  static {
    for (int c = 0; c < ASCII.length; c++) {
      ASCII[c] = (byte) (Character.isLetterOrDigit(c) || c == '_' ? LETTER : SEPARATOR);
    }
  }

  private Characters() {}

  static int kind(int codePoint) {
    return codePoint < ASCII.length ? ASCII[codePoint] : kindBeyondAscii(codePoint);
  }

  private static int kindBeyondAscii(int c) {
    int type = Character.getType(c);
    boolean softHyphenOrJoiner = c == 0xad || c == 0x200c || c == 0x200d;
    boolean halfWidthVoicing = c == 0xff9e || c == 0xff9f;
    if (type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || softHyphenOrJoiner
        || halfWidthVoicing) {
      return MARK;
    }
    if (!Character.isLetterOrDigit(c) && !Character.isIdeographic(c)) {
      return SEPARATOR;
    }
    if (c < FIRST_UNSPACED) {
      return LETTER;
    }
    return switch (UnicodeScript.of(c)) {
      case HAN, HIRAGANA, KATAKANA, HANGUL, THAI, LAO, KHMER, MYANMAR -> UNSPACED;
      default -> c == 'ー' || c == 'ｰ' ? UNSPACED : LETTER;
    };
  }
}
