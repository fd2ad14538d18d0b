package dev.perk.percolator.internal.txn;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.perk.percolator.Column;
import org.jspecify.annotations.Nullable;

/** The newest known version of long values, decoded. A version never changes, so none is stale. */
final class ValueCache {
  // Objects take about this many times the room of their encoding.
  private static final int DECODED_SIZE_FACTOR = 2;

  private record Key(Column<?> column, String row) {}

  private record Version(long startTs, Object value, int encodedSize) {}

  private final Cache<Key, Version> cache;

  ValueCache(long bytes) {
    cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(bytes)
            .<Key, Version>weigher((key, version) -> DECODED_SIZE_FACTOR * version.encodedSize())
            .build();
  }

  @SuppressWarnings("unchecked") // The column, which fixes the type, is part of the key.
  <T> @Nullable T get(Column<T> column, String row, long startTs) {
    Version known = column.isCached() ? cache.getIfPresent(new Key(column, row)) : null;
    return known != null && known.startTs() == startTs ? (T) known.value() : null;
  }

  <T> void put(Column<T> column, String row, long startTs, T value, int encodedSize) {
    if (column.isCached()) {
      cache
          .asMap()
          .merge(
              new Key(column, row),
              new Version(startTs, value, encodedSize),
              (old, offered) -> old.startTs() > offered.startTs() ? old : offered);
    }
  }
}
