package dev.perk.serving.local;

import java.time.Duration;

/**
 * Says when applied changes are made visible and when they are made durable. Each refresh writes a
 * segment, so the more changes one carried, the longer the next waits: a lone change shows at once,
 * and a backlog makes few, large segments. Times are from {@link System#nanoTime}.
 */
final class Pacing {
  private static final long REST_PER_CHANGE = Duration.ofMillis(20).toNanos();
  private static final long LONGEST_REST = Duration.ofMillis(500).toNanos();
  private static final long REST_IN_A_FLOOD = Duration.ofSeconds(3).toNanos();
  private static final long COMMIT_DELAY = Duration.ofSeconds(10).toNanos();

  private long unseenChanges;
  private boolean unseen;
  private boolean onlyFloodUnseen;
  private boolean uncommitted;
  private long refreshedAt;
  private long refreshAt;
  private long commitAt;

  Pacing(long now) {
    refreshedAt = now;
    refreshAt = now;
  }

  /** {@code flood} says that nobody waits for these changes, so more may join them. */
  void applied(int changes, boolean flood, long now) {
    unseenChanges += changes;
    unseen = true;
    onlyFloodUnseen &= flood;

    if (!uncommitted) {
      uncommitted = true;
      commitAt = now + COMMIT_DELAY;
    }
  }

  void reachedEndOfLog() {
    onlyFloodUnseen = false;
  }

  boolean shouldRefresh(long now) {
    return unseen && now - (onlyFloodUnseen ? refreshedAt + REST_IN_A_FLOOD : refreshAt) >= 0;
  }

  void refreshed(long now) {
    refreshedAt = now;
    refreshAt = now + Math.min(LONGEST_REST, Math.max(0, unseenChanges - 1) * REST_PER_CHANGE);
    unseenChanges = 0;
    unseen = false;
    onlyFloodUnseen = true;
  }

  boolean shouldCommit(long now) {
    return uncommitted && now - commitAt >= 0;
  }

  void committed() {
    uncommitted = false;
  }

  /** How long there is nothing to do, unless the log grows. */
  long idleNanos(long now) {
    return Math.min(
        unseen ? refreshAt - now : Long.MAX_VALUE, uncommitted ? commitAt - now : Long.MAX_VALUE);
  }
}
