package dev.perk.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The three families of a transactional table. A version's timestamp is its writer's start. */
public enum Family {
  /** A {@link CellState} for each transaction that tried to write the cell. */
  STATE("s"),
  /** Values too long to sit in their state, as a {@link Payload}. */
  DATA("d"),
  /** A {@link Notification} for each change that an observer has yet to see. */
  NOTIFY("n");

  private final String id;

  Family(String id) {
    this.id = id;
  }

  public byte[] bytes() {
    return id.getBytes(UTF_8);
  }
}
