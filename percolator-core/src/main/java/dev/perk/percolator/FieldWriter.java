package dev.perk.percolator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;

/** Writes the fields of a value for {@link Codec#fields}. */
public final class FieldWriter {
  private byte[] buffer = new byte[64];
  private int size;

  FieldWriter() {}

  /** A zigzag varint: one byte for a number near zero. */
  @CanIgnoreReturnValue
  public FieldWriter number(long value) {
    reserve(10);
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      buffer[size++] = (byte) (rest | 0x80);
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  @CanIgnoreReturnValue
  public FieldWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  @CanIgnoreReturnValue
  public FieldWriter text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  @CanIgnoreReturnValue
  public FieldWriter bytes(byte[] value) {
    number(value.length);
    reserve(value.length);
    System.arraycopy(value, 0, buffer, size, value.length);
    size += value.length;
    return this;
  }

  @CanIgnoreReturnValue
  public <E> FieldWriter list(Collection<E> items, BiConsumer<E, FieldWriter> writeItem) {
    number(items.size());
    for (E item : items) {
      writeItem.accept(item, this);
    }
    return this;
  }

  private void reserve(int more) {
    if (size + more > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size + more, 2 * buffer.length));
    }
  }

  byte[] toBytes() {
    return size == buffer.length ? buffer : Arrays.copyOf(buffer, size);
  }
}
