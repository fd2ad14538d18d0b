package dev.perk.oracle;

import java.io.IOException;

/**
 * A second durable copy of the high mark, so that timestamps do not go back when ZooKeeper's data
 * is lost. No timestamp above it is ever issued. Its methods may block, but must not ask the oracle
 * for a timestamp.
 */
public interface HighMarkBackup {
  /** The highest mark ever raised, or 0. */
  long read() throws IOException;

  /** Stores the mark durably. A late call from a former leader must not lower what is read. */
  void raise(long mark) throws IOException;
}
