package dev.perk.tools.instance;

import com.codahale.metrics.MetricRegistry;
import dev.perk.embedded.EmbeddedHBase;
import dev.perk.observers.Chain;
import dev.perk.observers.fetch.CrawlControl;
import dev.perk.observers.fetch.Crawler;
import dev.perk.observers.fetch.CrawlerHooks;
import dev.perk.observers.page.Url;
import dev.perk.observers.rank.Ranks;
import dev.perk.observers.shard.Layout;
import dev.perk.observers.shard.ShardFeed;
import dev.perk.observers.shard.StoredShardFeed;
import dev.perk.percolator.Observer;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Table;
import dev.perk.serving.local.LocalShards;
import dev.perk.serving.root.Root;
import dev.perk.serving.web.WebServer;
import dev.perk.tools.metrics.ProcessMetrics;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** A running Perk. Safe for many threads. */
public final class Instance implements AutoCloseable {
  /** Fetching slows once this many pages wait for the stages that follow it. */
  private static final int MOST_PAGES_WAITING = 400;

  private static final long POLL_MILLIS = 20;

  private final String id = UUID.randomUUID().toString();
  private final ProcessMetrics metrics = new ProcessMetrics();
  private final ReplicaLag lag = new ReplicaLag();
  private final InstanceSettings settings;
  private final Consumer<String> notices;
  private final Parts parts;
  private final WebServer web;
  private final Connection connection;
  private final Crawler crawler;
  private final Percolator percolator;
  private final CrawlControl crawl;
  private final ShardFeed feed;
  private final LocalShards shards;
  private final Root root;
  private final StatusReader status;
  private volatile boolean hasFailedSeeds;

  private Instance(InstanceSettings settings, Consumer<String> notices, Parts parts)
      throws IOException {
    this.settings = settings;
    this.notices = notices;
    this.parts = parts;
    Path folder = settings.store().folder();

    // The port comes first: if it is taken, that is said at once and nothing has been touched.
    web = parts.add(WebServer.bind(settings.web()));
    Logs.writeUnder(folder);
    EmbeddedHBase hbase = parts.add(EmbeddedHBase.start(folder));
    connection = parts.add(ConnectionFactory.createConnection(hbase.configuration()));
    crawler = new Crawler(settings.crawl().crawlerSettings(), metrics);
    percolator =
        parts.add(
            Percolator.builder(connection)
                .namespace("perk")
                .zooKeeper(hbase.zooKeeper())
                .metrics(metrics)
                .tables(Chain.TABLES.toArray(Table[]::new))
                .tables(CrawlControl.tables().toArray(Table[]::new))
                .observers(crawler.observers().toArray(Observer[]::new))
                .observers(Chain.observers(lag::isBehind, metrics).toArray(Observer[]::new))
                .beforeObserving(
                    p -> p.transactAndGet(tx -> Layout.establish(tx, settings.shards())))
                .open());
    crawl = new CrawlControl(percolator);
    feed = new StoredShardFeed(percolator);
    shards =
        parts.add(
            LocalShards.open(
                feed, folder.resolve("shards"), settings.serving().replicas(), metrics));
    parts.add(lag).watch(feed, shards::visiblePosition);
    root = parts.add(new Root(shards::replicas, settings.serving().root(), metrics));
    status = new StatusReader(percolator, crawl, shards);
  }

  /**
   * Opens the store and starts the chain. Nothing is fetched or served until {@link #serve}.
   *
   * @param notices told of what the operator should know, a sentence at a time
   */
  public static Instance open(InstanceSettings settings, Consumer<String> notices)
      throws IOException {
    Parts parts = new Parts();
    try {
      return new Instance(settings, notices, parts);
    } catch (IOException | RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  /** Stores the seeds, and then starts to fetch and to answer requests. */
  public void serve(List<Url> seeds) throws IOException {
    settings.crawl().applyTo(crawl, percolator.read(at -> crawl.at(at).policy()));
    crawl.seed(seeds);
    parts.add(crawler);
    if (settings.fetches()) {
      crawler.start(percolator, new CrawlerHooks(this::isCongested, Ranks::current, this::report));
    }
    web.serve(Routes.of(this));
    parts.add(web);
    Path folder = settings.store().folder();
    new InstanceFile(ProcessHandle.current().pid(), web.address(), id).write(folder);
    parts.add(() -> InstanceFile.delete(folder));
  }

  /** Blocks until searches see all that the shard logs held when it was called. */
  public void awaitShards() throws InterruptedException {
    for (int shard = 0; shard < feed.shardCount(); shard++) {
      for (long head = feed.head(shard); shards.visiblePosition(shard) < head; ) {
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  private boolean isCongested() {
    Map<String, Integer> backlog = percolator.backlog();
    return backlog.getOrDefault("cluster", 0) + backlog.getOrDefault("links", 0)
        > MOST_PAGES_WAITING;
  }

  private void report(Url seed, String cause) {
    hasFailedSeeds = true;
    notices.accept("Cannot fetch the seed " + seed + ": " + cause);
  }

  public Status status() {
    return status.read();
  }

  public boolean hasFailedSeeds() {
    return hasFailedSeeds;
  }

  public String id() {
    return id;
  }

  public URI address() {
    return web.address();
  }

  public Optional<URI> publicAddress() {
    return web.publicAddress();
  }

  public Path folder() {
    return settings.store().folder();
  }

  public MetricRegistry metrics() {
    return metrics;
  }

  public Connection connection() {
    return connection;
  }

  public Percolator percolator() {
    return percolator;
  }

  public CrawlControl crawl() {
    return crawl;
  }

  public ShardFeed feed() {
    return feed;
  }

  public LocalShards shards() {
    return shards;
  }

  public Root root() {
    return root;
  }

  @Override
  public void close() {
    parts.close();
  }
}
