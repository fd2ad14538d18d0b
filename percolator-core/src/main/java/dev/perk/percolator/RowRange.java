package dev.perk.percolator;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The rows from {@code start} up to but not including {@code end}.
 *
 * @param end null for no upper bound
 */
public record RowRange(String start, @Nullable String end) {
  /** The order of rows: that of their UTF-8 bytes, which {@link String#compareTo} is not. */
  public static final Comparator<String> ORDER = RowRange::compareCodePoints;

  public static RowRange all() {
    return new RowRange("", null);
  }

  public static RowRange prefix(String prefix) {
    for (int length = prefix.length(); length > 0; ) {
      int last = prefix.codePointBefore(length);
      length -= Character.charCount(last);
      if (last < Character.MAX_CODE_POINT) {
        int next = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
        return new RowRange(prefix, prefix.substring(0, length) + Character.toString(next));
      }
    }
    return new RowRange(prefix, null);
  }

  /** The part of this range that follows one of its rows. */
  public RowRange after(String row) {
    return new RowRange(row + '\0', end);
  }

  public boolean contains(String row) {
    return ORDER.compare(start, row) <= 0 && (end == null || ORDER.compare(row, end) < 0);
  }

  public boolean isEmpty() {
    return !contains(start);
  }

  private static int compareCodePoints(String a, String b) {
    int common = Math.min(a.length(), b.length());
    for (int i = 0; i < common; i++) {
      char x = a.charAt(i);
      char y = b.charAt(i);
      if (x != y) {
        boolean xIsSurrogate = Character.isSurrogate(x);
        return xIsSurrogate == Character.isSurrogate(y) ? x - y : xIsSurrogate ? 1 : -1;
      }
    }
    return a.length() - b.length();
  }
}
