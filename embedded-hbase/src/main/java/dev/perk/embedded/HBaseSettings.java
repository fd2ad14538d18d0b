package dev.perk.embedded;

import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;

/** HBase's settings for one small server that shares its JVM with the application. */
final class HBaseSettings {
  static final String LOOPBACK = "127.0.0.1";

  /**
   * The servers live and die together, so a silence means only that the whole process was paused.
   * Much more than this overflows ZooKeeper's arithmetic.
   */
  static final int MAX_PAUSE_MILLIS = (int) Duration.ofDays(5).toMillis();

  private static final int MB = 1 << 20;

  private HBaseSettings() {}

  static Configuration client(Configuration defaults, int zooKeeperPort) {
    Configuration conf = new Configuration(defaults);
    conf.set("hbase.zookeeper.quorum", LOOPBACK);
    conf.setInt("hbase.zookeeper.property.clientPort", zooKeeperPort);
    // The pause also paces the wait for a new table. More retries keep the total near two minutes.
    conf.setInt("hbase.client.pause", 20);
    conf.setInt("hbase.client.retries.number", 35);
    return conf;
  }

  static Configuration server(Configuration client, Path folder) {
    Configuration conf = new Configuration(client);
    keepFilesIn(folder, conf);
    stayOnLoopback(conf);
    leaveTheProcessToItsOwner(conf);
    startQuickly(conf);
    shareTheMachine(conf);
    keepRecoveryShort(conf);
    keepMobFilesSafe(conf);
    return conf;
  }

  private static void keepFilesIn(Path folder, Configuration conf) {
    conf.set(
        "hbase.rootdir",
        new org.apache.hadoop.fs.Path("file", null, folder.resolve(DataFolder.HBASE).toString())
            .toString());
    conf.set(WriteBarrier.FOLDER, folder.toString());
    conf.set("hbase.tmp.dir", folder.resolve(DataFolder.SCRATCH).toString());
    conf.set("hbase.fs.tmp.dir", folder.resolve(DataFolder.SCRATCH).toString());
    conf.set("hadoop.tmp.dir", folder.resolve(DataFolder.SCRATCH).toString());
    conf.set("fs.file.impl", PlainFileSystem.class.getName());
    // Hadoop's cache is shared by the JVM, and may already hold its default local file system.
    conf.setBoolean("fs.file.impl.disable.cache", true);
    conf.set("hbase.wal.provider", "filesystem");
    conf.set("hbase.rpc.server.impl", DurableRpcServer.class.getName());
    conf.setBoolean("hbase.unsafe.stream.capability.enforce", false);
    conf.setInt("io.file.buffer.size", 64 << 10);
    // Netty would unpack its native library into the system's temporary folder.
    conf.setBoolean("hbase.netty.nativetransport", false);
  }

  private static void stayOnLoopback(Configuration conf) {
    conf.setBoolean("hbase.cluster.distributed", false);
    conf.setBoolean("hbase.server.useip.enabled", true);
    conf.set("hbase.master.hostname", LOOPBACK);
    conf.set("hbase.unsafe.regionserver.hostname", LOOPBACK);
    for (String server : new String[] {"hbase.master", "hbase.regionserver"}) {
      conf.set(server + ".ipc.address", LOOPBACK);
      conf.setInt(server + ".port", 0);
      conf.setInt(server + ".info.port", -1);
    }
  }

  private static void leaveTheProcessToItsOwner(Configuration conf) {
    conf.setBoolean("hbase.shutdown.hook", false);
    conf.setBoolean("fs.automatic.close", false);
    // Without this HBase insists on finding, and removing, the hook of Hadoop's cache.
    conf.setBoolean("fs.hdfs.impl.disable.cache", true);
    conf.setInt("zookeeper.session.timeout", MAX_PAUSE_MILLIS);
    conf.setInt("hbase.regionserver.wal.sync.timeout", MAX_PAUSE_MILLIS);
    conf.setInt("hbase.regionserver.hlog.sync.timeout", MAX_PAUSE_MILLIS);
    conf.setInt("hbase.master.maxclockskew", MAX_PAUSE_MILLIS);
    // An aborted region server halts the JVM after this long.
    conf.setLong("hbase.regionserver.abort.timeout", Duration.ofDays(36_500).toMillis());
  }

  private static void startQuickly(Configuration conf) {
    conf.setInt("hbase.master.wait.on.regionservers.mintostart", 1);
    conf.setInt("hbase.master.wait.on.regionservers.maxtostart", 1);
    conf.setInt("hbase.assignment.dispatch.wait.msec", 5);
    conf.setInt("hbase.procedure.remote.dispatcher.delay.msec", 5);
    conf.setInt("hbase.procedure.retry.sleep.interval.millis", 100);
    conf.setBoolean("hbase.write.hbck1.lock.file", false);
    conf.setBoolean("hbase.mirror.table.state.to.zookeeper", false);
    conf.set(
        "hbase.master.loadbalancer.class",
        "org.apache.hadoop.hbase.master.balancer.SimpleLoadBalancer");
  }

  private static void shareTheMachine(Configuration conf) {
    int cores = Runtime.getRuntime().availableProcessors();
    conf.setFloat("hbase.regionserver.global.memstore.size", 0.2f);
    conf.setFloat("hfile.block.cache.size", 0.1f);
    conf.setInt("hbase.hregion.memstore.flush.size", 64 * MB);
    // Cells in pooled chunks are slower to compare, and the chunks never go back to the
    // application.
    conf.setBoolean("hbase.hregion.memstore.mslab.enabled", false);
    conf.setInt("hbase.regionserver.handler.count", Math.max(8, Math.min(30, 2 * cores)));
    conf.setInt("hbase.ipc.server.max.callqueue.length", 2_000);
    conf.setInt("hbase.regionserver.metahandler.count", 6);
    conf.setInt("hbase.regionserver.replication.handler.count", 1);
    conf.setInt("hbase.netty.eventloop.rpcserver.thread.count", Math.max(1, cores / 2));
    conf.setInt("hbase.regionserver.hlog.syncer.count", 1);
    conf.setInt("hbase.hstore.blockingStoreFiles", 48);
    // Nobody reads these, and they cost every call.
    conf.setBoolean("hbase.regionserver.enable.table.latencies", false);
    conf.setBoolean("hbase.regionserver.enable.table.query.meter", false);
    // A report to the master spells out every call under way, with its values.
    conf.setInt("hbase.regionserver.msginterval", 30_000);
    // With one server an early split spreads no load, and only interrupts.
    conf.set(
        "hbase.regionserver.region.split.policy",
        "org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy");
  }

  private static void keepMobFilesSafe(Configuration conf) {
    // HBase's own cleaners then take no MOB file. See MobCleaner.
    conf.setLong("hbase.mob.min.age.archive", Long.MAX_VALUE);
    // The cache would hold deleted files open, and so keep their room.
    conf.setInt("hbase.mob.file.cache.size", 0);
    // A compaction looks for a stop after so many bytes, but counts only a MOB value's reference.
    conf.setInt("hbase.hstore.close.check.interval", 10_000);
  }

  private static void keepRecoveryShort(Configuration conf) {
    conf.setInt("hbase.regionserver.hlog.blocksize", 32 * MB);
    conf.setFloat("hbase.regionserver.logroll.multiplier", 1);
    conf.setInt("hbase.regionserver.maxlogs", 4);
    conf.setInt("hbase.master.store.region.flush.size", 4 * MB);
    // Roll logs by size alone. HBase notes a roll by the wall clock and checks the period by its
    // own, so it would roll without pause while its own is ahead.
    conf.setLong("hbase.regionserver.logroll.period", Long.MAX_VALUE);
    conf.setLong("hbase.master.store.region.walroll.period.ms", Long.MAX_VALUE);
    // Nothing replicates from spent logs and files, so give their space back soon.
    conf.setInt("hbase.master.cleaner.interval", 30_000);
    conf.setInt("hbase.hfile.compaction.discharger.interval", 30_000);
    for (String cleaner :
        new String[] {
          "logcleaner", "hfilecleaner", "local.store.walcleaner", "local.store.hfilecleaner"
        }) {
      conf.setInt("hbase.master." + cleaner + ".ttl", 1_000);
    }
  }
}
