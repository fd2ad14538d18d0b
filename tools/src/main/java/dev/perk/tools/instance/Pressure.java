package dev.perk.tools.instance;

import dev.perk.percolator.Percolator;
import dev.perk.tools.cluster.Peer;
import dev.perk.tools.cluster.Peers;
import java.util.LinkedHashMap;
import java.util.Map;

/** What holds fetching and the chain back, in this process or in any other. Nothing here blocks. */
record Pressure(Peers peers, ReplicaLag lag, DiskWatch disk) {
  /** Fetching slows once this many pages wait, in one worker, for the stages that follow it. */
  private static final int MOST_PAGES_WAITING = 400;

  /** Or once this many lots, of 200 pages each, wait to be indexed. */
  private static final int MOST_LOTS_WAITING = 250;

  /** Whether the chain should hold back its bulk work. */
  boolean replicasLag() {
    return lag.isBehind() || peers.others().stream().anyMatch(Peer::replicasLag);
  }

  /** Whether only pushed URLs should be fetched. */
  boolean holdsFetching(Percolator percolator) {
    return disk.isLow()
        || isLong(percolator.backlog())
        || peers.others().stream().map(Peer::backlog).anyMatch(Pressure::isLong);
  }

  private static boolean isLong(Map<String, Integer> backlog) {
    return backlog.getOrDefault("cluster", 0) + backlog.getOrDefault("links", 0)
            > MOST_PAGES_WAITING
        || backlog.getOrDefault("relink", 0) > MOST_LOTS_WAITING;
  }

  /** Each observer's backlog, in all processes. */
  Map<String, Integer> backlog(Percolator percolator) {
    Map<String, Integer> all = new LinkedHashMap<>(percolator.backlog());
    peers
        .others()
        .forEach(peer -> peer.backlog().forEach((stage, n) -> all.merge(stage, n, Integer::sum)));
    return all;
  }
}
