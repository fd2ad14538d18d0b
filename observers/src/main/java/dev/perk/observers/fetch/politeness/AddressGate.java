package dev.perk.observers.fetch.politeness;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One IP address, which its sites take in turn. The monitor of {@link HostQueues} guards it. */
final class AddressGate {

  private final Deque<SiteQueue> line = new ArrayDeque<>();
  private final Set<SiteQueue> inLine = new HashSet<>();
  private @Nullable SiteQueue user;
  private long freeAt;

  /** Lets a site through, or else puts it in line. */
  boolean admit(SiteQueue site, long now) {
    if (site.isUrgent()) {
      leave(site);
      line.addFirst(site);
      inLine.add(site);
    } else if (inLine.add(site)) {
      line.addLast(site);
    }
    if (now < freeAt || !site.equals(line.peek())) {
      return false;
    }
    leave(site);
    user = site;
    freeAt = now + Turn.STALLED_AFTER;
    return true;
  }

  /** Says that a site will make no request before this time, and nor may the others. */
  void holdUntil(SiteQueue site, long time) {
    freeAt = site.equals(user) ? time : Math.max(freeAt, time);
  }

  void leave(SiteQueue site) {
    if (inLine.remove(site)) {
      line.remove(site);
    }
  }

  @Nullable SiteQueue first() {
    return line.peek();
  }

  long freeAt() {
    return freeAt;
  }

  boolean isUnused(long now) {
    return line.isEmpty() && freeAt < now;
  }
}
