package dev.perk.tools.crawl;

import dev.perk.tools.cli.Client;
import dev.perk.tools.cli.Target;
import dev.perk.tools.cli.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code perk config}. */
@Command(name = "config", description = "Prints the stored crawl settings, as a file for --config.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ConfigCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private Target target;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Client perk = target.connect(Target.Need.EXISTING_DATA)) {
      perk.get("/api/config")
          .path("toml")
          .asText()
          .lines()
          .map(Terminal::plain)
          .forEach(spec.commandLine().getOut()::println);
    }
    return 0;
  }
}
