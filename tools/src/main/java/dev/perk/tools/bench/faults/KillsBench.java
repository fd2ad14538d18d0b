package dev.perk.tools.bench.faults;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code perk bench kills}. */
@Command(
    name = "kills",
    description = "Kills an embedded Perk at random moments, and checks that nothing is lost.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class KillsBench implements Callable<Integer> {
  @Option(names = "--kills", paramLabel = "N", description = "How many. Default: 20.")
  private int kills = 20;

  @Mixin private TrialOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.check("--kills", kills);
    KillRun.Result result = KillRun.of(options.seed, kills, options.pages, options.progress());
    return options.print(result, result.problems());
  }
}
