package dev.perk.embedded;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Syncable;

/**
 * A file whose writes wait for room, and which is on the disk once it is closed: HBase drops a log
 * when its data is in a closed file, so that file must outlast a power cut.
 */
final class PatientOutput extends OutputStream implements Syncable {
  private final FileOutputStream file;
  private final DiskRoom room;
  private long length;

  /** The file holds {@code length} bytes so far. */
  PatientOutput(FileOutputStream file, long length, DiskRoom room) {
    this.file = file;
    this.length = length;
    this.room = room;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    long start = length;
    length =
        room.whenThereIsRoom(
            () -> {
              int done = (int) (length - start);
              try {
                file.write(bytes, offset + done, count - done);
                return start + count;
              } catch (IOException e) {
                // Part of it may have fitted.
                length = file.getChannel().size();
                throw e;
              }
            });
  }

  @Override
  public void hflush() {}

  @Override
  public void hsync() throws IOException {
    file.getFD().sync();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (file.getFD().valid()) {
        hsync();
      }
    }
  }
}
