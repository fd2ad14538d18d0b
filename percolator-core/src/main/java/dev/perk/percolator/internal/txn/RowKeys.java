package dev.perk.percolator.internal.txn;

import dev.perk.percolator.Transaction;
import dev.perk.percolator.TransactionTooLargeException;

/** The rule for row keys. */
final class RowKeys {
  private RowKeys() {}

  static String check(String row) {
    if (row.isEmpty()) {
      throw new IllegalArgumentException("A row key cannot be empty.");
    }
    int bytes = 0;
    for (int i = 0; i < row.length(); ) {
      int codePoint = row.codePointAt(i);
      // UTF-8 would turn it into '?', and so into another row.
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new IllegalArgumentException(
            "A row key has half a surrogate pair at index " + i + ".");
      }
      bytes += codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
      i += Character.charCount(codePoint);
    }
    if (bytes > Transaction.MAX_ROW_BYTES) {
      throw new TransactionTooLargeException(
          "A row key has %d bytes, and the limit is %d."
              .formatted(bytes, Transaction.MAX_ROW_BYTES));
    }
    return row;
  }
}
