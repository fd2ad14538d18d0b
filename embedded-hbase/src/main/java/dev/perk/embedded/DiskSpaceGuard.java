package dev.perk.embedded;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out a full disk. HBase would abort on the failed write, and stay down. */
final class DiskSpaceGuard {
  private static final Logger log = LoggerFactory.getLogger(DiskSpaceGuard.class);
  private static final long FULL_BELOW_BYTES = 1 << 20;
  private static final long RETRY_MILLIS = 200;

  /** Something that can be tried again after it has failed for want of room. */
  interface Attempt<T> {
    T run() throws IOException;
  }

  private final LongSupplier freeBytes;

  DiskSpaceGuard(LongSupplier freeBytes) {
    this.freeBytes = freeBytes;
  }

  /** The room for a file, which need not exist. */
  static DiskSpaceGuard around(File file) {
    return new DiskSpaceGuard(
        () -> {
          File existing = file.getAbsoluteFile();
          while (!existing.exists() && existing.getParentFile() != null) {
            existing = existing.getParentFile();
          }
          return existing.getUsableSpace();
        });
  }

  boolean isFull() {
    return !hasRoomFor(0);
  }

  boolean hasRoomFor(long bytes) {
    return freeBytes.getAsLong() - bytes >= FULL_BELOW_BYTES;
  }

  /** Repeats an attempt for as long as it fails on a full disk. */
  <T> T whenThereIsRoom(Attempt<T> attempt) throws IOException {
    for (boolean first = true; ; first = false) {
      try {
        return attempt.run();
      } catch (IOException e) {
        // The message depends on the locale, and the free space knows nothing of quotas.
        if (!isFull() && !String.valueOf(e.getMessage()).matches(".*(No space left|quota).*")) {
          throw e;
        }
        if (first) {
          log.warn("The disk is full, so HBase waits for room: {}", e.getMessage());
        }
      }
      try {
        Thread.sleep(RETRY_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while the disk was full.");
      }
    }
  }
}
