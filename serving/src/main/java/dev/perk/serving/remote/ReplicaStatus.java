package dev.perk.serving.remote;

import dev.perk.serving.local.LocalReplica;

/**
 * How a replica stood when its server was last asked.
 *
 * @param answers whether it can be searched
 * @param visiblePosition the log position that searches see, or -1 while rebuilding or catching up
 * @param committedPosition the log position that is on disk, or 0 while rebuilding
 */
public record ReplicaStatus(
    String name,
    int shard,
    int shardCount,
    boolean answers,
    boolean catchingUp,
    long visiblePosition,
    long committedPosition,
    long pages) {
  public static ReplicaStatus of(LocalReplica replica) {
    return new ReplicaStatus(
        replica.name(),
        replica.shard(),
        replica.shardCount(),
        replica.answers(),
        replica.isCatchingUp(),
        replica.visiblePosition(),
        replica.committedPosition(),
        replica.pages());
  }
}
