package dev.perk.oracle;

import java.time.Duration;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * One term's hold on the record in ZooKeeper. A write succeeds only if nobody else has written
 * since, and the leader's election node still exists: versions alone start again from zero when
 * ZooKeeper's data is lost.
 */
final class FencedMark {
  private static final int ABSENT = -1;

  private final CuratorFramework curator;
  private final String path;
  private final String electionNode;
  private final LeaderRecord.Address self;
  private @Nullable LeaderRecord predecessor;
  private int version = ABSENT;
  private long mark;

  private FencedMark(
      CuratorFramework curator, String path, String electionNode, LeaderRecord.Address self) {
    this.curator = curator;
    this.path = path;
    this.electionNode = electionNode;
    this.self = self;
  }

  /** Takes the record over, so that no former leader can renew its lease. */
  static FencedMark seize(
      CuratorFramework curator, String zkPath, String electionNode, LeaderRecord.Address self)
      throws Exception {
    FencedMark held = new FencedMark(curator, LeaderRecord.path(zkPath), electionNode, self);
    held.readPredecessor();
    held.write(held.mark, false);
    return held;
  }

  long mark() {
    return mark;
  }

  /**
   * How long a former leader may still be answering.
   *
   * @param backupAhead how far the backup's mark is ahead of the clock, in nanoseconds
   */
  Duration formerLease(long backupAhead) {
    // A twentieth more allows for clocks that run at different rates.
    Duration whole = Sequence.LEASE.plus(Sequence.LEASE.dividedBy(20));
    if (predecessor != null) {
      return predecessor.released() ? Duration.ZERO : whole;
    }
    // A leader from before ZooKeeper lost its data stops when its clock passes the mark.
    return Duration.ofNanos(Math.max(0, Math.min(whole.toNanos(), backupAhead)));
  }

  void raise(long newMark) throws Exception {
    write(newMark, false);
  }

  /** Tells the successor that it need not wait for this leader's lease to run out. */
  void release() throws Exception {
    write(mark, true);
  }

  private void readPredecessor() throws Exception {
    Stat stat = new Stat();
    try {
      predecessor = LeaderRecord.decode(curator.getData().storingStatIn(stat).forPath(path));
      version = stat.getVersion();
      mark = predecessor.mark();
    } catch (KeeperException.NoNodeException firstLeader) {
      version = ABSENT;
    }
  }

  private void write(long newMark, boolean released) throws Exception {
    byte[] data = new LeaderRecord(newMark, released, self).encode();
    CuratorOp stillElected = curator.transactionOp().check().forPath(electionNode);
    CuratorOp store =
        version == ABSENT
            ? curator.transactionOp().create().forPath(path, data)
            : curator.transactionOp().setData().withVersion(version).forPath(path, data);
    curator.transaction().forOperations(stillElected, store);
    version++;
    mark = newMark;
  }
}
