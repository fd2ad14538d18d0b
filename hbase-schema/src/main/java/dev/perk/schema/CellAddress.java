package dev.perk.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Where a cell is. The table's name has no namespace, so stored addresses survive a copy. */
public record CellAddress(String table, String row, String column) {
  public byte[] rowBytes() {
    return row.getBytes(UTF_8);
  }

  public byte[] columnBytes() {
    return column.getBytes(UTF_8);
  }

  public byte[] encode() {
    byte[][] parts = {table.getBytes(UTF_8), rowBytes(), columnBytes()};
    ByteBuffer out =
        ByteBuffer.allocate(3 * Short.BYTES + parts[0].length + parts[1].length + parts[2].length);
    for (byte[] part : parts) {
      out.putShort((short) part.length).put(part);
    }
    return out.array();
  }

  public static CellAddress decode(ByteBuffer in) {
    return new CellAddress(text(in), text(in), text(in));
  }

  private static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.getShort()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public String toString() {
    return table + "[" + row + "]." + column;
  }
}
