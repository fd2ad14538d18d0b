package dev.perk.percolator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.BiConsumer;
import java.util.function.Function;

/** Turns values into bytes and back. It is called from many threads. */
public interface Codec<T> {
  /** UTF-8. */
  Codec<String> STRING = of(text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));

  /** Decimal digits, which the HBase shell shows as they are. */
  Codec<Long> LONG = of(n -> STRING.encode(n.toString()), b -> Long.valueOf(STRING.decode(b)));

  Codec<byte[]> BYTES = of(byte[]::clone, byte[]::clone);

  byte[] encode(T value);

  T decode(byte[] bytes);

  /** Whether these bytes hold a value, as those of a damaged cell may not. */
  default boolean canDecode(byte[] bytes) {
    try {
      return decode(bytes) != null;
    } catch (RuntimeException e) {
      return false;
    }
  }

  static <T> Codec<T> of(Function<T, byte[]> encode, Function<byte[], T> decode) {
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return encode.apply(value);
      }

      @Override
      public T decode(byte[] bytes) {
        return decode.apply(bytes);
      }
    };
  }

  /** A compact codec that writes a value field by field, and reads it in the same order. */
  static <T> Codec<T> fields(BiConsumer<T, FieldWriter> write, Function<FieldReader, T> read) {
    return of(
        value -> {
          FieldWriter out = new FieldWriter();
          write.accept(value, out);
          return out.toBytes();
        },
        bytes -> read.apply(new FieldReader(bytes)));
  }
}
