package dev.perk.tools.instance;

import dev.perk.tools.cluster.ClusterSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say where the data is. */
public final class StoreOptions {
  private static final String DEFAULT_NAMESPACE = "perk";

  /** In the folder of a cluster's process, the options that name the cluster. */
  private static final String CLUSTER_FILE = "cluster.txt";

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where Perk keeps its files. Default: perk-data.")
  private Path folder = Path.of("perk-data");

  @Option(
      names = "--zookeeper",
      paramLabel = "HOST:PORT",
      converter = Quorum.class,
      description = "Use the HBase behind this ZooKeeper, and not an embedded one.")
  private @Nullable String zooKeeper;

  @Option(
      names = "--hbase-conf",
      paramLabel = "DIR",
      description = "Use the HBase that this folder's hbase-site.xml describes.")
  private @Nullable Path hbaseConf;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      converter = Namespace.class,
      description = "Which Perk on that HBase. Default: " + DEFAULT_NAMESPACE + ".")
  private @Nullable String namespace;

  private boolean mustExist;
  private @Nullable Duration history;

  static final class Quorum implements ITypeConverter<String> {
    private static final String SERVER =
        "([\\w.-]+|\\[[0-9a-fA-F:]+])(:([1-5]?\\d{1,4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d|6553[0-5]))?";

    @Override
    public String convert(String given) {
      String quorum = given.strip().replaceAll("\\s*,\\s*", ",").replaceFirst("/$", "");
      if (!quorum.matches(SERVER + "(," + SERVER + ")*(/[\\w.-]+)*")) {
        throw new TypeConversionException("give HOST:PORT, or several with commas between them");
      }
      return quorum;
    }
  }

  static final class Namespace implements ITypeConverter<String> {
    @Override
    public String convert(String given) {
      if (!given.matches("\\w{1,64}") || given.equals("hbase")) {
        throw new TypeConversionException("use up to 64 letters, digits or '_', and not 'hbase'");
      }
      return given;
    }
  }

  /** An embedded store in this folder. */
  public static StoreOptions in(Path folder) {
    StoreOptions options = new StoreOptions();
    options.folder = folder;
    return options;
  }

  /** Replaces the stored time for which old versions of pages are kept. */
  public void keepHistory(Duration time) {
    history = time;
  }

  Optional<Duration> history() {
    return Optional.ofNullable(history);
  }

  public Path folder() {
    return folder;
  }

  public String namespace() {
    return Objects.requireNonNullElse(namespace, DEFAULT_NAMESPACE);
  }

  /** Empty for an embedded store. */
  public Optional<ClusterSettings> cluster() {
    return zooKeeper == null && hbaseConf == null
        ? Optional.empty()
        : Optional.of(new ClusterSettings(zooKeeper, hbaseConf, namespace()));
  }

  /** Whether opening it would create an embedded store. */
  public boolean isEmptyFolder() {
    return cluster().isEmpty()
        && !Files.exists(folder.resolve("hbase.lock"))
        && !Files.exists(folder.resolve("hbase"));
  }

  /** Makes opening fail where it would create a namespace. */
  public void requireExistingData() {
    mustExist = true;
  }

  boolean mustExist() {
    return mustExist;
  }

  /** False if the options name a Perk other than the one that the folder was last used for. */
  public boolean matchesFolder() throws IOException {
    Optional<String> marked = markedCluster();
    return cluster().isPresent()
        ? marked.equals(cluster().map(ClusterSettings::asOptions))
        : namespace == null || marked.orElse(" " + DEFAULT_NAMESPACE).endsWith(" " + namespace);
  }

  /** Opening a folder in the other way would look as if all its data had gone. */
  void checkFolder() throws IOException {
    if (cluster().isPresent()) {
      if (Files.exists(folder.resolve("hbase"))) {
        throw new IOException(
            "The folder " + folder + " holds an embedded store; give this process another --data.");
      }
    } else if (markedCluster().isPresent()) {
      throw new IOException(
          "The folder %s belongs to a cluster; add %s, or use another --data."
              .formatted(folder, markedCluster().orElseThrow()));
    } else if (!namespace().equals(DEFAULT_NAMESPACE)) {
      throw new IOException("--namespace needs --zookeeper or --hbase-conf.");
    }
  }

  void markFolder() throws IOException {
    Files.writeString(folder.resolve(CLUSTER_FILE), cluster().orElseThrow().asOptions() + "\n");
  }

  private Optional<String> markedCluster() throws IOException {
    Path file = folder.resolve(CLUSTER_FILE);
    return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
  }
}
