package dev.perk.embedded;

import com.google.common.annotations.VisibleForTesting;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * ZooKeeper, an HBase master and a region server in this JVM, on free loopback ports. Thread-safe.
 *
 * <p>An acknowledged write survives a kill of the process or a power cut, at any moment. On a full
 * disk, writes wait for room. ZooKeeper starts empty each time. HBase's clock, in the whole JVM,
 * never goes back, and the default locale formats with ASCII digits. Nothing is stopped when the
 * JVM exits, so the owner decides the order of closing. The JVM needs {@code --add-opens
 * java.base/java.nio=ALL-UNNAMED}.
 */
public final class EmbeddedHBase implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(EmbeddedHBase.class);

  private final Deque<Closeable> parts;
  private final Configuration client;
  private final int zooKeeperPort;
  private final WriteBarrier disk;
  private final Watchdog watchdog;
  private final SpentFiles spent;
  private final LocalCalls local;

  private EmbeddedHBase(
      Deque<Closeable> parts,
      Configuration client,
      int zooKeeperPort,
      WriteBarrier disk,
      Watchdog watchdog,
      SpentFiles spent,
      LocalCalls local) {
    this.local = local;
    this.spent = spent;
    this.watchdog = watchdog;
    this.disk = disk;
    this.parts = parts;
    this.client = client;
    this.zooKeeperPort = zooKeeperPort;
  }

  /**
   * Opens the folder, creating it if need be, and blocks until every table is online. Its entries
   * {@code zookeeper} and {@code hbase*} belong to this class; others are left alone.
   *
   * @throws FolderUnavailableException if the folder is in use or cannot be written
   */
  public static EmbeddedHBase start(Path folder) throws IOException {
    return start(folder, AccessKey.NONE, false);
  }

  /**
   * As {@link #start}, but every connection is {@linkplain #connectWithDeferredSync one whose
   * writes do not wait for the disk}. It suits tests, and work that can be done again.
   */
  public static EmbeddedHBase startWithDeferredSync(Path folder) throws IOException {
    return start(folder, AccessKey.NONE, true);
  }

  /**
   * As {@link #start}, but the machine's other users are kept out, of the files too. The servers
   * answer only clients that have their {@link #configuration} or their {@link #zooKeeper} address,
   * both of which hold a secret that is new at each start.
   */
  public static EmbeddedHBase startPrivate(Path folder) throws IOException {
    return start(folder, AccessKey.random(), false);
  }

  private static EmbeddedHBase start(Path folder, AccessKey key, boolean defersSync)
      throws IOException {
    Deque<Closeable> parts = new ArrayDeque<>();
    try {
      DataFolder data = DataFolder.lock(folder);
      parts.push(data);
      data.prepare();
      if (!key.equals(AccessKey.NONE)) {
        DataFolder.makePrivate(data.hbase());
      }
      // Reading these takes as long as starting ZooKeeper.
      CompletableFuture<Configuration> defaults =
          CompletableFuture.supplyAsync(HBaseConfiguration::create);
      int zooKeeperPort =
          StandaloneZooKeeper.start(
              StandaloneZooKeeper.forgetful(data.zooKeeper().toFile()), 0, key, parts);
      Configuration client = HBaseSettings.client(defaults.join(), zooKeeperPort);
      key.addTo(client);
      Configuration conf = HBaseSettings.server(client, data.root());
      conf.setBoolean(DurableRpcServer.DEFERS_SYNC, defersSync);
      WriteBarrier disk = WriteBarrier.of(conf);
      parts.push(disk);
      MonotonicClock.install().pass(StoredTime.latestIn(data.hbase(), conf));
      Servers servers = new Servers();
      parts.push(servers::stop);
      servers.start(conf);
      disk.sync();
      data.markStarted();
      Watchdog watchdog = new Watchdog();
      parts.push(watchdog);
      watchdog.watch(servers, disk);
      SpentFiles spent = servers.startCleaning(data.hbase());
      parts.push(new IdleLogs(spent));
      LocalCalls local = servers.localCalls();
      parts.push(local);
      return new EmbeddedHBase(parts, client, zooKeeperPort, disk, watchdog, spent, local);
    } catch (IOException | RuntimeException | LinkageError e) {
      closeAll(parts);
      throw e;
    }
  }

  /** A new copy of the settings with which a client connects. */
  public Configuration configuration() {
    return new Configuration(client);
  }

  /**
   * A connection whose writes do not wait for the disk. A power cut can take back those since the
   * last {@link #sync}, a second's worth at most. It takes them from the end, so it tears nothing.
   * Its calls use no socket.
   */
  public Connection connectWithDeferredSync() throws IOException {
    return local.connect(configuration());
  }

  /** Returns once every write that has been acknowledged, or read, is on the disk. */
  public void sync() throws IOException {
    disk.sync();
  }

  /**
   * Rewrites every table, and deletes the old files and logs, so that the folder holds no cell that
   * was deleted before the call. Reads and writes go on meanwhile.
   *
   * @return false if some old files remain, as those of a snapshot do
   */
  public boolean purge() throws IOException, InterruptedException {
    return spent.purge();
  }

  @VisibleForTesting
  SpentFiles spentFiles() {
    return spent;
  }

  /**
   * Completes, with a sentence that names the cause, if HBase gives up, as it does when it cannot
   * write a file. It then stays down. Nothing is lost: start it again.
   */
  public CompletableFuture<String> failure() {
    return watchdog.failure.copy();
  }

  /** ZooKeeper's address, as {@code host:port}, or {@code host:port/secret} if it is private. */
  public String zooKeeper() {
    return HBaseSettings.LOOPBACK + ":" + zooKeeperPort + AccessKey.of(client).root();
  }

  /**
   * The secret of private servers, or empty. A client in another process needs it as {@code
   * HADOOP_USER_NAME}, and in {@code zookeeper.znode.parent}, which is {@code /secret/hbase}.
   */
  public String accessKey() {
    return AccessKey.of(client).text();
  }

  /** Stops the servers and frees the folder. Close their clients first. */
  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private static void closeAll(Deque<Closeable> parts) {
    // An interrupt would cut the waits short, and free the folder while HBase still writes to it.
    boolean interrupted = Thread.interrupted();
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (IOException | RuntimeException e) {
        log.warn("HBase did not stop cleanly; its next start will recover from its log", e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
