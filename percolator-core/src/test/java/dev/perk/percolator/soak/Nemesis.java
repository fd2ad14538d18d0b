package dev.perk.percolator.soak;

import dev.perk.percolator.Idle;
import dev.perk.percolator.MiniCluster;
import dev.perk.percolator.faults.Call;
import dev.perk.percolator.faults.Fault;
import dev.perk.percolator.faults.Pause;
import dev.perk.percolator.faults.RawTable;
import dev.perk.percolator.faults.ZooKeeperLink;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.regionserver.HRegion;

/** The things that go wrong during a soak. Each has put its damage right when it returns. */
enum Nemesis {
  KILLED_CLIENT {
    @Override
    void strike(Soak soak, Random random) throws IOException {
      try (Node victim = anyClient(soak, random)) {
        AtomicBoolean dead = new AtomicBoolean();
        victim.faults.set(
            Fault.OUTAGE.on(call -> dead.get() || (call.commits("") && !dead.getAndSet(true))));
        Idle.await(dead::get);
        soak.replace(victim);
      }
    }
  },
  PAUSED_CLIENT {
    @Override
    void strike(Soak soak, Random random) {
      Node victim = anyClient(soak, random);
      try (Pause first = victim.faults.pauseBefore(call -> call.commits(""))) {
        first.awaitReached();
        victim.faults.set(first);
        victim.zooKeeper.cut();
        soak.keepGoingFor(PAST_A_SESSION.plus(MiniCluster.LEASE.multipliedBy(5)));
      }
      victim.faults.clear();
      victim.zooKeeper.mend();
    }
  },
  LOST_REPEATED_AND_LATE_CALLS {
    @Override
    void strike(Soak soak, Random random) {
      Random dice = new Random(random.nextLong());
      Collection<Runnable> strays = new ConcurrentLinkedQueue<>();
      Fault unreliable =
          (call, send) -> {
            int roll = dice.nextInt(20);
            if (roll == 0) {
              strays.add(send);
            }
            List<Fault> faults =
                List.of(Fault.OUTAGE, Fault.LOST_REPLY, Fault.LOST_REPLY, Fault.REPEAT);
            (roll < faults.size() ? faults.get(roll) : Fault.NONE).strike(call, send);
          };
      soak.clients().forEach(client -> client.faults.set(unreliable.on(Call::isWrite)));
      soak.keepGoingFor(Duration.ofSeconds(3));
      soak.clients().forEach(client -> client.faults.clear());
      strays.forEach(Runnable::run);
    }
  },
  ORACLE_HANDOVER {
    @Override
    void strike(Soak soak, Random random) throws IOException {
      soak.relieveOracle().close();
    }
  },
  ORACLE_CUT_OFF {
    @Override
    void strike(Soak soak, Random random) throws IOException {
      try (Node leader = soak.relieveOracle()) {
        leader.zooKeeper.cut();
        soak.keepGoingFor(PAST_A_SESSION);
        soak.awaitProgress();
        leader.zooKeeper.mend();
      }
    }
  },
  EXPIRED_SESSION {
    @Override
    void strike(Soak soak, Random random) {
      Node victim = anyClient(soak, random);
      victim.zooKeeper.cut();
      soak.keepGoingFor(PAST_A_SESSION);
      victim.zooKeeper.mend();
    }
  },
  REGION_SPLIT {
    @Override
    void strike(Soak soak, Random random) throws IOException {
      new RawTable(soak.namespace, AppendWorkload.LISTS.name())
          .splitAt(random.nextInt(7) + "~" + random.nextInt(1_000_000));
    }
  },
  KILLED_REGION_SERVER {
    @Override
    void strike(Soak soak, Random random) throws IOException {
      MiniHBaseCluster cluster = MiniCluster.utility().getMiniHBaseCluster();
      RawTable lists = new RawTable(soak.namespace, AppendWorkload.LISTS.name());
      List<HRegion> regions = lists.regions();
      byte[] region = regions.get(random.nextInt(regions.size())).getRegionInfo().getRegionName();
      ServerName victim = cluster.getServerHoldingRegion(lists.name(), region);
      cluster.killRegionServer(victim);
      cluster.waitForRegionServerToStop(victim, 30_000);
      cluster.startRegionServer();
      Idle.await(() -> lists.regions().size() == regions.size());
    }
  };

  // ZooKeeper ends sessions on its own ticks, of half a second.
  private static final Duration PAST_A_SESSION = ZooKeeperLink.SESSION_TIMEOUT.plusSeconds(1);

  abstract void strike(Soak soak, Random random) throws IOException;

  private static Node anyClient(Soak soak, Random random) {
    return soak.clients().get(random.nextInt(soak.clients().size()));
  }
}
