package dev.perk.observers.rank;

import dev.perk.percolator.Codec;
import dev.perk.percolator.FieldReader;
import dev.perk.percolator.FieldWriter;
import java.util.ArrayList;
import java.util.List;

/** Stores URL keys without the start that each shares with the one before. */
final class SortedKeys {
  static final Codec<List<String>> CODEC = Codec.fields(SortedKeys::write, SortedKeys::read);

  private SortedKeys() {}

  static void write(List<String> keys, FieldWriter out) {
    out.number(keys.size());
    String previous = "";
    for (String key : keys) {
      int shared = 0;
      int most = Math.min(previous.length(), key.length());
      while (shared < most && previous.charAt(shared) == key.charAt(shared)) {
        shared++;
      }
      out.number(shared).text(key.substring(shared));
      previous = key;
    }
  }

  static List<String> read(FieldReader in) {
    int count = in.intNumber();
    List<String> keys = new ArrayList<>(Math.min(count, 1 << 15));
    String key = "";
    for (int i = 0; i < count; i++) {
      key = key.substring(0, in.intNumber()).concat(in.text());
      keys.add(key);
    }
    return keys;
  }
}
