package dev.perk.observers.links;

import dev.perk.observers.page.Outlet;
import dev.perk.observers.page.Pages;
import dev.perk.percolator.ExportLog;
import dev.perk.percolator.Queue;
import dev.perk.percolator.Signal;
import dev.perk.percolator.Snapshot;
import dev.perk.percolator.Transaction;
import java.util.List;

/**
 * The observer at a link's target: records each link, and keeps the tallies of them right.
 *
 * <p>On a very large site, a batch of links is spread over more blocks than fit in memory. What
 * does not fit spills, sorted and in slices, to a log that later runs work through. While that
 * holds anything, new batches go behind it, so changes apply in order and the maps have one writer.
 */
public final class Inversion {
  public static final Queue<LinkUpdate> QUEUE =
      Queue.named("inversion", Pages.PARTITIONS, LinkUpdate.CODEC);
  public static final Signal SPILLED = Pages.DERIVED.signal("spilled");

  private static final int MOST_BLOCKS = 400;
  private static final int MOST_SLICES = 200;
  private static final int SLICE = 1000;
  private static final String SPILL_ROW = "spill:/";

  private final Outlet anchorsChanged;
  private final int mostBlocks;

  /** Tells of a target only when what an index would hold of it may have changed. */
  public Inversion(Outlet anchorsChanged) {
    this(anchorsChanged, MOST_BLOCKS);
  }

  Inversion(Outlet anchorsChanged, int mostBlocks) {
    this.anchorsChanged = anchorsChanged;
    this.mostBlocks = mostBlocks;
  }

  public void handle(Transaction tx, int partition, List<LinkUpdate> updates) {
    ExportLog<List<LinkChange>> spill = spillOf(partition);
    boolean spilling = hasSpilled(tx, partition);
    InversionRun run = new InversionRun(tx, partition);
    List<LinkChange> changes = LinkChange.newestIn(updates);
    for (int from = 0; from < changes.size(); from += SLICE) {
      List<LinkChange> slice = changes.subList(from, Math.min(from + SLICE, changes.size()));
      spilling |= run.blocksHeld() >= mostBlocks;
      if (spilling) {
        spill.append(tx, slice);
        tx.signal(SPILL_ROW + partition, SPILLED);
      } else {
        run.apply(slice);
      }
    }
    run.finish().forEach(target -> anchorsChanged.send(tx, target));
  }

  public void handleSpilled(Transaction tx, List<String> rows) {
    for (String row : rows) {
      int partition = Integer.parseInt(row.substring(SPILL_ROW.length()));
      ExportLog<List<LinkChange>> spill = spillOf(partition);
      InversionRun run = new InversionRun(tx, partition);
      long done = spill.trimmed(tx);
      long head = spill.head(tx);
      long last = Math.min(head, done + MOST_SLICES);
      while (done < last && run.blocksHeld() < mostBlocks) {
        run.apply(spill.read(tx, done++, 1).get(0).value());
      }
      run.finish().forEach(target -> anchorsChanged.send(tx, target));
      if (spill.trim(tx, done) < head) {
        tx.signal(row, SPILLED);
      }
    }
  }

  static boolean hasSpilled(Snapshot snapshot, int partition) {
    ExportLog<List<LinkChange>> spill = spillOf(partition);
    return spill.head(snapshot) > spill.trimmed(snapshot);
  }

  private static ExportLog<List<LinkChange>> spillOf(int partition) {
    return ExportLog.named("spill" + partition, LinkChange.LIST_CODEC);
  }
}
