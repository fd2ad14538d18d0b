package dev.perk.schema;

/**
 * What a transaction does to a cell.
 *
 * @param first whether the cell had no version before, which spares garbage collection a delete
 * @param inline the value if the kind is {@link Kind#INLINE}, and otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
public record Change(Kind kind, boolean first, byte[] inline) {
  /** The longest value that is kept in the state, where it is written twice but read at once. */
  public static final int INLINE_LIMIT = 512;

  /** Where the value is, or why there is none. */
  public enum Kind {
    INLINE,
    /** The value is in the data family, at the same timestamp. */
    STORED,
    DELETE,
    /** The cell was only guarded against other writers; readers look beneath. */
    PROTECT
  }

  public static Change of(Kind kind) {
    return new Change(kind, false, new byte[0]);
  }

  public static Change inline(byte[] value) {
    return new Change(Kind.INLINE, false, value);
  }

  public Change asFirst(boolean first) {
    return new Change(kind, first, inline);
  }
}
