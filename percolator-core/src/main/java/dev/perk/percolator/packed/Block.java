package dev.perk.percolator.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perk.percolator.Codec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * An immutable run of entries in order of key, in one array.
 *
 * <pre>
 * format(1)  lowLength(4) low  count(4)  { keyLength(2) valueLength(4) key value }...
 * </pre>
 *
 * Keys are stored whole: searches and merges then work on the bytes as they are, and the store's
 * compression removes what neighbours share.
 */
final class Block {
  static final Codec<Block> CODEC = Codec.of(block -> block.bytes, Block::new);
  static final int ENTRY_HEADER = Short.BYTES + Integer.BYTES;

  private static final byte FORMAT = 1;

  private final byte[] bytes;
  private final ByteBuffer view;
  private final String low;
  private final int[] offsets;

  private Block(byte[] bytes) {
    this.bytes = bytes;
    this.view = ByteBuffer.wrap(bytes);
    if (bytes[0] != FORMAT) {
      throw new IllegalStateException(
          "A packed block has format " + bytes[0] + ", which only a newer release can read.");
    }
    int lowLength = view.getInt(1);
    this.low = new String(bytes, 1 + Integer.BYTES, lowLength, UTF_8);
    int position = 1 + Integer.BYTES + lowLength;
    // A damaged count must not claim all the memory.
    this.offsets = new int[Objects.checkIndex(view.getInt(position), bytes.length) + 1];
    offsets[0] = position + Integer.BYTES;
    for (int i = 1; i < offsets.length; i++) {
      int entry = offsets[i - 1];
      offsets[i] = entry + ENTRY_HEADER + view.getShort(entry) + view.getInt(entry + Short.BYTES);
    }
  }

  /** A block of {@code count} entries that are already laid out in a range of an array. */
  static Block of(String low, int count, byte[] entries, int from, int to) {
    byte[] lowBytes = low.getBytes(UTF_8);
    return new Block(
        ByteBuffer.allocate(1 + 2 * Integer.BYTES + lowBytes.length + to - from)
            .put(FORMAT)
            .putInt(lowBytes.length)
            .put(lowBytes)
            .putInt(count)
            .put(entries, from, to - from)
            .array());
  }

  static Block empty() {
    return of("", 0, new byte[0], 0, 0);
  }

  /** The least key that belongs here. The key at which the block ends is in its row. */
  String low() {
    return low;
  }

  int size() {
    return offsets.length - 1;
  }

  /** The bytes that a range of entries takes. */
  int length(int from, int to) {
    return offsets[to] - offsets[from];
  }

  void copy(int from, int to, ByteBuffer out) {
    out.put(bytes, offsets[from], length(from, to));
  }

  Block slice(String newLow, int from, int to) {
    return of(newLow, to - from, bytes, offsets[from], offsets[to]);
  }

  String key(int index) {
    return new String(bytes, offsets[index] + ENTRY_HEADER, view.getShort(offsets[index]), UTF_8);
  }

  byte[] value(int index) {
    int start = offsets[index] + ENTRY_HEADER + view.getShort(offsets[index]);
    return Arrays.copyOfRange(bytes, start, offsets[index + 1]);
  }

  /** As {@link Arrays#binarySearch}. */
  int search(byte[] key) {
    int from = 0;
    for (int to = size(); from < to; ) {
      int middle = (from + to) >>> 1;
      int start = offsets[middle] + ENTRY_HEADER;
      int order =
          Arrays.compareUnsigned(
              bytes, start, start + view.getShort(offsets[middle]), key, 0, key.length);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return -from - 1;
  }

  /** The index of the first entry at or after a key. */
  int ceiling(String key) {
    int found = search(key.getBytes(UTF_8));
    return found >= 0 ? found : -found - 1;
  }
}
