package dev.perk.percolator.internal.observe;

import dev.perk.schema.Notification;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The work that one lane knows of, oldest first and with the urgent apart. It is only a copy: the
 * notifications in the store are the truth, so what does not fit is dropped and found again later.
 * Its lane guards it.
 */
final class Inbox {
  private static final int CAPACITY = 100_000;

  /** The notifications for one row, or for one partition of a queue. */
  static final class Item {
    final String key;
    final Set<Notification> notifications = new LinkedHashSet<>();
    final long sinceNanos;

    Item(String key, long sinceNanos) {
      this.key = key;
      this.sinceNanos = sinceNanos;
    }

    boolean isUrgent() {
      return notifications.stream().anyMatch(Notification::urgent);
    }
  }

  private final boolean heedsUrgency;
  private Map<String, Item> urgent = new LinkedHashMap<>();
  private Map<String, Item> ordinary = new LinkedHashMap<>();
  private int notifications;

  Inbox(boolean heedsUrgency) {
    this.heedsUrgency = heedsUrgency;
  }

  /** Returns false if there was no room. */
  boolean add(String key, Notification notification, long nowNanos) {
    if (notifications >= (notification.urgent() ? 2 * CAPACITY : CAPACITY)) {
      return false;
    }
    Item item = urgent.get(key);
    if (item == null) {
      item = ordinary.computeIfAbsent(key, k -> new Item(k, nowNanos));
      if (heedsUrgency && notification.urgent()) {
        ordinary.remove(key);
        urgent.put(key, item);
      }
    }
    // A scan finds again what a wake-up has already brought.
    if (!item.notifications.contains(notification.committed())) {
      notifications += item.notifications.add(notification) ? 1 : 0;
    }
    return true;
  }

  /** Takes up to {@code limit} items: urgent ones if there are any, so that their run is short. */
  List<Item> take(int limit) {
    List<Item> batch = new ArrayList<>();
    Iterator<Item> items = (urgent.isEmpty() ? ordinary : urgent).values().iterator();
    while (items.hasNext() && batch.size() < limit) {
      Item item = items.next();
      items.remove();
      notifications -= item.notifications.size();
      batch.add(item);
    }
    return batch;
  }

  /** Puts items back at the front. */
  void putBack(Collection<Item> items) {
    Map<String, Item> newUrgent = new LinkedHashMap<>();
    Map<String, Item> newOrdinary = new LinkedHashMap<>();
    for (Item item : items) {
      for (Map<String, Item> others : List.of(urgent, ordinary, newUrgent, newOrdinary)) {
        Item same = others.remove(item.key);
        if (same != null) {
          notifications -= same.notifications.size();
          item.notifications.addAll(same.notifications);
        }
      }
      notifications += item.notifications.size();
      (heedsUrgency && item.isUrgent() ? newUrgent : newOrdinary).put(item.key, item);
    }
    newUrgent.putAll(urgent);
    newOrdinary.putAll(ordinary);
    urgent = newUrgent;
    ordinary = newOrdinary;
  }

  boolean hasUrgent() {
    return !urgent.isEmpty();
  }

  boolean isEmpty() {
    return urgent.isEmpty() && ordinary.isEmpty();
  }

  int notifications() {
    return notifications;
  }

  /** How long the item at the front has waited. */
  long waitedNanos(long nowNanos) {
    Map<String, Item> items = ordinary.isEmpty() ? urgent : ordinary;
    return items.isEmpty() ? 0 : nowNanos - items.values().iterator().next().sinceNanos;
  }
}
