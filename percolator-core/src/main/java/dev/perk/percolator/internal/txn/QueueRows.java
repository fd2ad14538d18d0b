package dev.perk.percolator.internal.txn;

import dev.perk.percolator.Queue;
import dev.perk.schema.CellAddress;

/**
 * Where a queue's messages are: {@code queue/NAME/PARTITION/SENDER}. The sender is its start
 * timestamp, which no other writer has, and which puts one sender's messages in order.
 */
public final class QueueRows {
  private QueueRows() {}

  public static String prefix(Queue<?> queue, int partition) {
    return "queue/" + queue.name() + "/" + partition + "/";
  }

  /** Timestamps have 19 digits from 2001 to 2262, so these rows sort by time. */
  public static String row(Queue<?> queue, int partition, long senderTs) {
    return prefix(queue, partition) + senderTs;
  }

  /** The cell that every run on a partition writes, so that each sees all that the last one did. */
  public static CellAddress turn(Queue<?> queue, int partition) {
    return new CellAddress(queue.column().table().name(), prefix(queue, partition), "~turn");
  }

  public static int partitionOf(String row) {
    int end = row.lastIndexOf('/');
    return Integer.parseInt(row, row.lastIndexOf('/', end - 1) + 1, end, 10);
  }
}
