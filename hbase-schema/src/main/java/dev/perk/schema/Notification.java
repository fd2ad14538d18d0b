package dev.perk.schema;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A call for an observer, written with its transaction's locks so that no crash can lose it.
 *
 * @param writerTs the start of the transaction that wrote it
 * @param primary the cell that tells whether that transaction is over; null if it is known to be
 */
public record Notification(
    CellAddress cell, long writerTs, boolean urgent, @Nullable CellAddress primary) {

  /** The same call, from a writer that is known to have committed. */
  public Notification committed() {
    return new Notification(cell, writerTs, urgent, null);
  }

  /** The cell's value: one byte for urgency, then the primary's address if there is one. */
  public byte[] encode() {
    byte[] address = primary == null ? new byte[0] : primary.encode();
    return ByteBuffer.allocate(1 + address.length)
        .put((byte) (urgent ? 1 : 0))
        .put(address)
        .array();
  }

  public static Notification decode(CellAddress cell, long writerTs, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    boolean urgent = in.hasRemaining() && in.get() == 1;
    return new Notification(
        cell, writerTs, urgent, in.hasRemaining() ? CellAddress.decode(in) : null);
  }
}
