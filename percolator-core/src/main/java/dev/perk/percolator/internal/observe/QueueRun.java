package dev.perk.percolator.internal.observe;

import dev.perk.percolator.Observer;
import dev.perk.percolator.Queue;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.internal.store.Facts;
import dev.perk.percolator.internal.txn.Protocol;
import dev.perk.percolator.internal.txn.QueueRows;
import dev.perk.percolator.internal.txn.States;
import dev.perk.percolator.internal.txn.StoreTransaction;
import dev.perk.schema.CellState;
import dev.perk.schema.Change;
import dev.perk.schema.Notification;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A run of a queue's observer on one partition. It deletes the messages that it handles. Runs on
 * one partition conflict, so they take effect one after another even while it changes hands.
 *
 * <p>Wake-ups can be lost or overtake each other, so they say only where to look. The run takes its
 * snapshot and then scans the partition's notifications, which shows every message in that snapshot
 * in its senders' order.
 */
final class QueueRun<M> implements Run {
  private static final int MOST_PACKS = 1024;
  private static final int PACKS_READ_AT_ONCE = 64;

  private final Queue<M> queue;
  private final Observer.MessageHandler<M> handler;
  private final int batchSize;
  private final Protocol protocol;
  private final Notifications notifications;

  // Scans start here, past the delete markers of the messages that are long gone.
  private final Map<Integer, String> firstLiveRows = new ConcurrentHashMap<>();

  QueueRun(
      Observer.OnQueue<M> trigger, int batchSize, Protocol protocol, Notifications notifications) {
    this.queue = trigger.queue();
    this.handler = trigger.handler();
    this.batchSize = batchSize;
    this.protocol = protocol;
    this.notifications = notifications;
  }

  @Override
  public String keyOf(Notification notification) {
    return Integer.toString(partitionOf(notification));
  }

  @Override
  public int partitionOf(Notification notification) {
    return QueueRows.partitionOf(notification.cell().row());
  }

  @Override
  public int itemsFor(int limit) {
    return 1;
  }

  @Override
  public Outcome run(List<Inbox.Item> batch, int limit, boolean urgent) {
    Inbox.Item item = batch.get(0);
    int partition = Integer.parseInt(item.key);
    int mostPacks = Math.min(limit, MOST_PACKS);
    List<Notification> waiting;
    List<Notification> examined = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    List<M> messages = new ArrayList<>();
    try (StoreTransaction tx = protocol.begin()) {
      waiting = findWaiting(partition, item, tx.timestamp(), mostPacks);
      try {
        tx.takeTurn(queue, partition);
        take(tx, waiting, examined, taken, messages);
        // The backlog ahead of an urgent message is hurried, but what it causes is not urgent.
        if (urgent && examined.stream().anyMatch(Notification::urgent)) {
          tx.markUrgent();
        }
        if (!messages.isEmpty()) {
          handler.handle(tx, partition, queue.combine(Collections.unmodifiableList(messages)));
        }
        if (!taken.isEmpty()) {
          tx.commit();
        }
      } catch (Exception | Error e) {
        throw Blame.assign(e, examined);
      }
    }
    List<Notification> done = new ArrayList<>();
    List<Notification> left = new ArrayList<>(waiting.subList(examined.size(), waiting.size()));
    boolean cut = !left.isEmpty() || waiting.size() >= mostPacks;
    for (Notification notification : examined) {
      (taken.contains(notification.cell().row()) || isSpent(notification) ? done : left)
          .add(notification);
    }
    notifications.clear(done);
    if (!cut && left.isEmpty()) {
      return new Outcome(messages.size(), List.of(), false);
    }
    Inbox.Item rest = new Inbox.Item(item.key, item.sinceNanos);
    rest.notifications.addAll(left);
    if (cut && !waiting.isEmpty()) {
      String lastSeen = waiting.get(waiting.size() - 1).cell().row();
      item.notifications.stream()
          .filter(hint -> hint.cell().row().compareTo(lastSeen) > 0)
          .forEach(rest.notifications::add);
    }
    return new Outcome(messages.size(), List.of(rest), !cut || done.isEmpty());
  }

  private List<Notification> findWaiting(
      int partition, Inbox.Item hints, long snapshot, int limit) {
    // A sender that started before this wrote its notification before our scan, or never commits.
    long settled = protocol.parts().catalog().current().get(Facts.SETTLED_BELOW);
    String start = firstLiveRows.getOrDefault(partition, QueueRows.prefix(queue, partition));
    for (Notification hint : hints.notifications) {
      start = earlier(start, hint.cell().row());
    }
    List<Notification> waiting =
        notifications.inRange(
            queue.column(), new RowRange(start, QueueRows.row(queue, partition, snapshot)), limit);
    String firstLive = QueueRows.row(queue, partition, settled);
    firstLiveRows.put(
        partition, waiting.isEmpty() ? firstLive : earlier(firstLive, waiting.get(0).cell().row()));
    return waiting;
  }

  private static String earlier(String a, String b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  private void take(
      StoreTransaction tx,
      List<Notification> waiting,
      List<Notification> examined,
      Set<String> taken,
      List<M> messages) {
    while (examined.size() < waiting.size() && messages.size() < batchSize) {
      int from = examined.size();
      List<Notification> some =
          waiting.subList(from, Math.min(waiting.size(), from + PACKS_READ_AT_ONCE));
      // They are suspects already, in case one cannot be decoded.
      examined.addAll(some);
      Map<String, List<M>> packs =
          tx.getAll(some.stream().map(n -> n.cell().row()).toList(), queue.column());
      for (int i = 0; i < some.size(); i++) {
        if (messages.size() >= batchSize) {
          examined.subList(from + i, examined.size()).clear();
          return;
        }
        String row = some.get(i).cell().row();
        List<M> pack = packs.get(row);
        if (pack != null && taken.add(row)) {
          messages.addAll(pack);
          tx.delete(row, queue.column());
        }
      }
    }
  }

  /** Whether a message that the snapshot did not see is gone for good, and not merely newer. */
  private boolean isSpent(Notification notification) {
    CellState newest =
        States.newest(protocol.parts().store(), List.of(notification.cell())).get(0).orElse(null);
    if (newest instanceof CellState.Commit commit) {
      return commit.change().kind() == Change.Kind.DELETE;
    }
    if (newest instanceof CellState.Rollback) {
      // A consumer's rollback leaves the message beneath it alive.
      return notification.cell().row().endsWith("/" + newest.startTs());
    }
    return newest == null;
  }
}
