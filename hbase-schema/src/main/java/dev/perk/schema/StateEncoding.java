package dev.perk.schema;

import dev.perk.schema.CellState.Commit;
import dev.perk.schema.CellState.Lock;
import dev.perk.schema.CellState.Rollback;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The bytes of a {@link CellState}.
 *
 * <pre>
 * rollback  01 startTs
 * commit    01 commitTs change value
 * lock      02 owner primary change value
 * </pre>
 *
 * Settled states sort by the time they were settled, and below every lock. That lets HBase check
 * "no lock, and no commit since I started" with a single comparison of bytes.
 */
public final class StateEncoding {
  private static final byte SETTLED = 1;
  private static final byte LOCKED = 2;
  private static final int HEADER = 1 + Long.BYTES;
  private static final int FIRST_FLAG = 0x40;
  private static final List<Change.Kind> KINDS_BY_CODE =
      List.of(Change.Kind.INLINE, Change.Kind.STORED, Change.Kind.DELETE, Change.Kind.PROTECT);

  private StateEncoding() {}

  /** Bytes that sort above exactly those states that were settled before a timestamp. */
  public static byte[] aboveSettledBefore(long timestamp) {
    return ByteBuffer.allocate(HEADER).put(SETTLED).putLong(timestamp).array();
  }

  /** Bytes that sort below every lock and above everything else. */
  public static byte[] belowLocks() {
    return new byte[] {LOCKED};
  }

  public static byte[] encode(CellState state) {
    if (state instanceof Lock lock) {
      return encode(LOCKED, lock.owner(), lock.primary().encode(), lock.change());
    }
    if (state instanceof Commit commit) {
      return encode(SETTLED, commit.commitTs(), new byte[0], commit.change());
    }
    return aboveSettledBefore(state.startTs());
  }

  private static byte[] encode(byte tag, long number, byte[] primary, Change change) {
    return ByteBuffer.allocate(HEADER + primary.length + 1 + change.inline().length)
        .put(tag)
        .putLong(number)
        .put(primary)
        .put((byte) (KINDS_BY_CODE.indexOf(change.kind()) | (change.first() ? FIRST_FLAG : 0)))
        .put(change.inline())
        .array();
  }

  /**
   * Reads the state that is stored at the timestamp {@code startTs}.
   *
   * @throws IllegalArgumentException if no transaction wrote these bytes
   */
  public static CellState decode(long startTs, byte[] bytes) {
    try {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      byte tag = in.get();
      long number = in.getLong();
      if (tag == LOCKED) {
        return new Lock(startTs, number, CellAddress.decode(in), change(in));
      }
      if (tag == SETTLED) {
        return in.hasRemaining() ? new Commit(startTs, number, change(in)) : new Rollback(startTs);
      }
      throw new IllegalArgumentException("unknown state tag " + tag);
    } catch (BufferUnderflowException | IndexOutOfBoundsException | NegativeArraySizeException e) {
      throw new IllegalArgumentException("a state of " + bytes.length + " bytes is malformed", e);
    }
  }

  private static Change change(ByteBuffer in) {
    int flags = in.get();
    byte[] inline = new byte[in.remaining()];
    in.get(inline);
    return new Change(KINDS_BY_CODE.get(flags & ~FIRST_FLAG), (flags & FIRST_FLAG) != 0, inline);
  }
}
