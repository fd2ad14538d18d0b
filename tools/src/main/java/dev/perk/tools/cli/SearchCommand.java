package dev.perk.tools.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code perk search}. */
@Command(
    name = "search",
    description = "Prints the pages that match. Put -- before words that begin with a dash.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class SearchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "WORDS", arity = "1..*")
  private List<String> words;

  @Option(names = "--page", paramLabel = "N", description = "Which page of results.")
  private int page = 1;

  @Option(names = "--size", paramLabel = "N", description = "Results to a page; 10 by default.")
  private int size = 10;

  @Option(names = "--json", description = "Print the API's answer.")
  private boolean json;

  @Mixin private Target target;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Client perk = target.connect(Target.Need.EXISTING_DATA)) {
      String query = Client.encode(String.join(" ", words));
      JsonNode answer = perk.get("/api/search?q=" + query + "&page=" + page + "&size=" + size);
      if (json) {
        spec.commandLine().getOut().println(Terminal.json(answer));
      } else {
        print(answer, spec.commandLine().getOut());
      }
    }
    return 0;
  }

  private void print(JsonNode answer, PrintWriter out) {
    int number = (page - 1) * size;
    for (JsonNode result : answer.path("results")) {
      out.printf("%2d. %s%n", ++number, Terminal.plain(result.path("title").asText()));
      out.println("    " + Terminal.plain(result.path("url").asText()));
      String snippet = Terminal.plain(result.path("snippet").asText());
      out.println(snippet.isEmpty() ? "" : "    " + snippet + System.lineSeparator());
    }
    long total = answer.path("total").asLong();
    out.printf(
        "%,d %s in %d ms%s.%n",
        total,
        total == 1 ? "result" : "results",
        answer.path("tookMs").asLong(),
        answer.path("partial").asBoolean()
            ? "; some shards did not answer, or are catching up"
            : "");
    if (answer.path("suggestion").isTextual()) {
      out.println("Did you mean: " + Terminal.plain(answer.path("suggestion").asText()));
    }
  }
}
