package dev.perk.percolator.internal.txn;

import dev.perk.percolator.ConflictException;
import dev.perk.schema.Notification;
import java.util.Collection;
import java.util.List;

/** Hears how this process's transactions end. It is called on their threads and must not block. */
public interface CommitListener {
  void committed(List<Notification> notifications, Collection<String> topics);

  void conflicted(ConflictException conflict);

  /** A transaction may have left notifications about which nobody has been told. */
  void lostTrack();
}
