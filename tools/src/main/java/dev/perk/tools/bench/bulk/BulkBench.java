package dev.perk.tools.bench.bulk;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perk.serving.web.Json;
import dev.perk.tools.bench.rig.Costs;
import dev.perk.tools.bench.rig.Figures;
import dev.perk.tools.bench.rig.PerkProcess;
import dev.perk.tools.bench.rig.Scratch;
import dev.perk.tools.cli.Client;
import dev.perk.tools.cli.CommandFailure;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code perk bench bulk}. Perk goes first, for its crawl is what says which pages there are. */
@Command(
    name = "bulk",
    description = "Crawls your own sites to idle, with no pause, beside jsoup and Lucene alone.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class BulkBench implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--seeds", paramLabel = "FILE", required = true, description = "Where to start.")
  private Path seeds;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private record Result(
      Map<String, Double> ratios, Floor.Result floor, Costs perk, boolean verified) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Scratch scratch = Scratch.create()) {
      Path data = scratch.resolve("data");
      Path urls = scratch.resolve("urls.txt");
      Costs costs;
      boolean verified;
      try (PerkProcess perk =
          PerkProcess.run(data, List.of("--seeds", seeds.toString(), "--delay", "0"))) {
        costs = Costs.ofCrawl(perk);
        if (costs.pages() == 0) {
          throw new CommandFailure("No page could be fetched from the seeds in " + seeds + ".");
        }
        spec.commandLine().getErr().printf("Perk took %s s. Verifying...%n", costs.seconds());
        verified = perk.verify();
        Files.write(urls, everIndexed(perk.client()));
        perk.stop();
      }
      Floor.Result floor = floor(urls, scratch.resolve("floor"));
      Result result =
          new Result(
              Map.of("timeOverFloor", Figures.rounded(costs.seconds() / floor.seconds())),
              new Floor.Result(floor.pages(), Figures.rounded(floor.seconds())),
              costs.withDiskOf(data),
              verified);
      Figures.print(result, json, spec.commandLine().getOut());
      return verified ? 0 : 1;
    }
  }

  private static Set<String> everIndexed(Client perk) {
    Set<String> urls = new LinkedHashSet<>();
    String cursor = "";
    for (boolean more = true; more; ) {
      JsonNode page = perk.get("/api/changes?cursor=" + Client.encode(cursor));
      urls.addAll(page.path("changes").findValuesAsText("url"));
      cursor = page.path("cursor").asText();
      more = page.path("more").asBoolean();
    }
    return urls;
  }

  private static Floor.Result floor(Path urls, Path index)
      throws IOException, InterruptedException {
    List<String> command = PerkProcess.java(Floor.class);
    command.addAll(List.of(urls.toString(), index.toString()));
    Process floor = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    byte[] printed = floor.getInputStream().readAllBytes();
    if (floor.waitFor() != 0) {
      throw new CommandFailure("The floor could not be measured; the cause is above.");
    }
    return Json.read(printed, Floor.Result.class);
  }
}
