package dev.perk.percolator.soak;

import dev.perk.percolator.MiniCluster;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.PercolatorBuilder;
import dev.perk.percolator.faults.Faults;
import dev.perk.percolator.faults.ZooKeeperLink;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** One process of the soak, with its own session, whose links to HBase and ZooKeeper can fail. */
final class Node implements AutoCloseable {
  final Faults faults = new Faults();
  final ZooKeeperLink zooKeeper = new ZooKeeperLink();
  final Percolator percolator;

  Node(String namespace, UnaryOperator<PercolatorBuilder> role) {
    PercolatorBuilder builder =
        MiniCluster.builder(namespace, faults)
            .tables(AppendWorkload.LISTS, Bank.ACCOUNTS)
            .collectGarbageEvery(Duration.ofMillis(200));
    percolator = role.apply(zooKeeper.carry(builder)).open();
  }

  @Override
  public void close() {
    percolator.close();
    zooKeeper.close();
  }
}
