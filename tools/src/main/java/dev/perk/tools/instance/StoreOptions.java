package dev.perk.tools.instance;

import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that say where the data is. */
public final class StoreOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where Perk keeps its files. Default: perk-data.")
  private Path folder = Path.of("perk-data");

  /** An embedded store in this folder. */
  public static StoreOptions in(Path folder) {
    StoreOptions options = new StoreOptions();
    options.folder = folder;
    return options;
  }

  public Path folder() {
    return folder;
  }

  /** Whether opening it would create a store. */
  public boolean isEmptyFolder() {
    return !Files.exists(folder.resolve("hbase.lock")) && !Files.exists(folder.resolve("hbase"));
  }
}
