package dev.perk.percolator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Reads what a {@link FieldWriter} wrote. */
public final class FieldReader {
  private final byte[] buffer;
  private int position;

  FieldReader(byte[] buffer) {
    this.buffer = buffer;
  }

  public long number() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = buffer[position++];
      zigzag |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }

  public int intNumber() {
    return Math.toIntExact(number());
  }

  public boolean flag() {
    return number() != 0;
  }

  public String text() {
    int length = length();
    position += length;
    return new String(buffer, position - length, length, UTF_8);
  }

  public byte[] bytes() {
    int length = length();
    position += length;
    return Arrays.copyOfRange(buffer, position - length, position);
  }

  /** An unmodifiable list. */
  public <E> List<E> list(Function<FieldReader, E> readItem) {
    int count = intNumber();
    List<E> items = new ArrayList<>(Math.min(count, buffer.length));
    for (int i = 0; i < count; i++) {
      items.add(readItem.apply(this));
    }
    return Collections.unmodifiableList(items);
  }

  /** Whether fields are left, so that a later release can add some at the end. */
  public boolean hasMore() {
    return position < buffer.length;
  }

  private int length() {
    int length = intNumber();
    Objects.checkFromIndexSize(position, length, buffer.length);
    return length;
  }
}
