package dev.perk.server.erase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.perk.model.UrlParser;
import dev.perk.observers.page.KeyPrefixes;
import dev.perk.serving.replica.RankingSignal;
import dev.perk.serving.root.SearchRequest;
import dev.perk.serving.root.SearchResponse;
import dev.perk.serving.web.Json;
import dev.perk.tools.Ran;
import dev.perk.tools.SharedPerk;
import dev.perk.tools.TestSite;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedPerk.Resolver.class)
class EraseTest {
  @TempDir Path temp;
  private final SharedPerk perk;
  private final TestSite site = new TestSite();

  EraseTest(SharedPerk perk) throws IOException {
    this.perk = perk;
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private void push(String... paths) {
    perk.client.post("/api/urls", Map.of("urls", Stream.of(paths).map(site::url).toList()));
    perk.awaitIdle();
  }

  private String person(String name, String more) {
    return SharedPerk.article(
        name + " of the harbour", more + " <a href=/other>what " + name + " wrote</a>");
  }

  private int versionsOf(String path) {
    return perk.client
        .find("/api/history?url=" + site.url(path))
        .map(found -> found.path("versions").size())
        .orElse(0);
  }

  private Ran answering(String line, Object... arguments) {
    InputStream terminal = System.in;
    System.setIn(new ByteArrayInputStream(line.getBytes(UTF_8)));
    try {
      return perk.run(arguments);
    } finally {
      System.setIn(terminal);
    }
  }

  @Test
  void leavesNoTraceOfAPageOrItsCopiesAndOtherPagesAsTheyWere() throws IOException {
    String name = "zqxjvkw";
    site.put("/moved", SharedPerk.article("What was here first", ""));
    push("/moved");
    site.put("/other", SharedPerk.article(site.url("/other"), "harbour"));
    Stream.of("/person", "/moved").forEach(path -> site.put(path, person(name, "")));
    site.put("/person-copy", person(name, "reprinted"));
    push("/person", "/moved", "/person-copy");
    site.put("/person", person(name, "amended"));
    site.put("/other", SharedPerk.article(site.url("/other"), "harbour, amended"));
    site.put("/moved", SharedPerk.article(site.url("/moved"), ""));
    push("/person", "/other", "/moved");
    List.of(name + " address", "harbour").forEach(perk::search);
    String cursor =
        perk.client.get("/api/pages?prefix=" + site.url("/")).path("changesCursor").asText();
    Path data = perk.instance.folder();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(Traces.of(name, data))
                    .anyMatch(file -> file.startsWith("hbase"))
                    .anyMatch(file -> file.matches("shards/[^/]+")));

    Ran declined = answering("\n", "erase", site.url("/person"));
    assertThat(declined.exit()).isEqualTo(1);
    assertThat(declined.err())
        .containsSubsequence(
            site.url("/person"),
            "Copies",
            site.url("/person-copy"),
            "only those versions",
            site.url("/moved"),
            "Nothing was erased");
    assertThat(versionsOf("/person")).isEqualTo(2);

    Ran erased = answering("y\n", "erase", site.url("/person"));
    assertThat(erased.out()).as(erased.toString()).startsWith("Erased.");
    assertThat(Traces.of(name, data)).isEmpty();

    assertThat(Stream.of("/person", "/person-copy", "/moved", "/other").map(this::versionsOf))
        .containsExactly(0, 0, 2, 2);
    assertThat(perk.instance.queries().queries())
        .contains("harbour")
        .noneMatch(query -> query.contains(name));
    assertThat(perk.client.get("/api/suggest?q=zqxj").path("suggestions")).isEmpty();
    JsonNode changes = perk.client.get("/api/changes?cursor=" + cursor);
    assertThat(changes.findValuesAsText("kind")).containsExactly("removed", "removed");
    push("/person", "/person-copy");
    assertThat(versionsOf("/person") + versionsOf("/person-copy")).isZero();
    assertThat(perk.output("verify")).contains("No differences.");
  }

  @Test
  void leavesNoTraceOfABodyInAMobFileAndKeepsItsNeighbourWhole() throws Exception {
    Map<String, String> pages =
        Map.of("/large", large("jxqzkvw", 1), "/large-neighbour", large("wqzxkjv", 2));
    serve(List.copyOf(pages.keySet()), pages::get);
    // A first erasure flushes every table.
    serve(List.of("/small"), path -> person("kjxvqzw", ""));
    perk.output("erase", "--yes", site.url("/small"));
    Path data = perk.instance.folder();
    assertThat(Traces.of("jxqzkvw", data)).anyMatch(file -> file.startsWith("hbase/mobdir/"));

    assertThat(perk.output("erase", "--yes", site.url("/large"))).contains("Erased.");

    assertThat(Traces.of("jxqzkvw", data)).isEmpty();
    Path export = temp.resolve("left.warc");
    perk.output("export", export);
    assertThat(Files.readString(export, ISO_8859_1)).contains(pages.get("/large-neighbour"));
  }

  private String large(String name, int seed) {
    byte[] picture = new byte[200_000];
    new Random(seed).nextBytes(picture);
    return person(
        name,
        "<img src='data:image/png;base64," + Base64.getEncoder().encodeToString(picture) + "'>");
  }

  @Test
  void removeNamesTheCopyThatStaysAndEraseStillFindsIt() throws IOException {
    site.put("/a", person("wkvjxqz", ""));
    site.put("/a-copy", person("wkvjxqz", "reprinted"));
    push("/a", "/a-copy");

    assertThat(perk.output("remove", site.url("/a")))
        .containsSubsequence("stay searchable", site.url("/a-copy"));

    JsonNode plan =
        Json.read(
            perk.output("erase", "--dry-run", "--json", site.url("/a")).getBytes(UTF_8),
            JsonNode.class);
    assertThat(plan.path("pages").asInt()).isEqualTo(1);
    assertThat(plan.path("copies")).map(JsonNode::asText).containsExactly(site.url("/a-copy"));
    assertThat(perk.output("erase", "--dry-run", "--no-copies", site.url("/a")))
        .doesNotContain("a-copy");
    assertThat(perk.output("erase", "--dry-run", "--prefix", site.url("/a")))
        .contains("history: 2")
        .doesNotContain("Copies");
  }

  private JsonNode plan(Object... arguments) throws IOException {
    Object[] all =
        Stream.concat(Stream.of("erase", "--dry-run", "--json"), Stream.of(arguments)).toArray();
    return Json.read(perk.output(all).getBytes(UTF_8), JsonNode.class);
  }

  private void serve(List<String> paths, Function<String, String> html) {
    paths.forEach(path -> site.put(path, html.apply(path)));
    push(paths.toArray(String[]::new));
  }

  @Test
  void takesTheCopiesOfAnEarlierVersionAndLeavesThePagesThatShareATextOfTheSites()
      throws IOException {
    String name = "vkwzqxj";
    List<String> others = IntStream.range(0, 6).mapToObj(i -> "/staff/" + i).toList();
    List<String> staff = Stream.concat(others.stream(), Stream.of("/staff/jane")).toList();
    List<String> copies = IntStream.range(0, 12).mapToObj(i -> "/v" + i + "/staff/jane").toList();
    serve(staff, path -> SharedPerk.article(site.url("/maintenance"), ""));
    serve(
        staff,
        path -> path.endsWith("jane") ? person(name, "") : SharedPerk.article(site.url(path), ""));
    serve(copies, path -> person(name, path));
    List<String> stubs = IntStream.range(0, 6).mapToObj(i -> "/team/" + i).toList();
    for (List<String> paths : List.of(stubs, List.of("/staff/jane"))) {
      serve(paths, path -> SharedPerk.article(site.url("/no-profile"), ""));
    }
    assertThat(versionsOf("/staff/jane")).isEqualTo(3);

    JsonNode plan = plan(site.url("/staff/jane"));
    assertThat(plan.path("copies"))
        .map(JsonNode::asText)
        .containsExactlyInAnyOrderElementsOf(copies.stream().map(site::url).toList());
    assertThat(plan.path("formerCopies")).isEmpty();
    assertThat(plan.path("leftAlone"))
        .map(JsonNode::asText)
        .containsExactlyElementsOf(
            Stream.concat(others.stream(), stubs.stream()).map(site::url).toList());
    assertThat(plan("--all-copies", site.url("/staff/jane")).path("copies")).hasSize(18);

    assertThat(perk.output("erase", "--yes", site.url("/staff/jane")))
        .containsSubsequence("Left alone", site.url("/staff/0"), "Erased, but", "--all-copies");
    assertThat(Traces.of(name, perk.instance.folder())).isEmpty();
    assertThat(others.stream().map(this::versionsOf)).containsOnly(2);
    assertThat(stubs.stream().map(this::versionsOf)).containsOnly(1);
    assertThat(perk.output("remove", "--list"))
        .doesNotContain(site.url("/staff/0"), site.url("/team/0"));
  }

  @Test
  void aRedirectIsNoSuccessWhileItsPageStays() throws IOException {
    serve(List.of("/ann", "/bob"), path -> SharedPerk.article(site.url(path), ""));
    serve(List.of("/ann/", "/home"), path -> SharedPerk.article(site.url(path + "/today"), ""));
    site.redirect("/ann", "/ann/");
    site.redirect("/short", "/ann");
    site.redirect("/bob", "/home");
    push("/ann", "/short", "/bob");

    for (String path : List.of("/ann", "/short")) {
      Ran ran = perk.run("erase", "--yes", site.url(path));
      assertThat(ran.exit()).as(ran.toString()).isEqualTo(1);
      assertThat(ran.err()).contains("redirects to " + site.url("/ann/"), "nothing was erased");
    }
    assertThat(perk.output("remove", "--list")).doesNotContain(site.url("/"));
    assertThat(plan(site.url("/ann"), site.url("/ann/")).path("unreached")).isEmpty();
    assertThat(plan(site.url("/bob")).path("unreached"))
        .singleElement()
        .asString()
        .contains(site.url("/home") + ", which stays");
  }

  @ParameterizedTest
  @CsvSource({
    "http://a.example/jane, https://www.a.example/Jane/, true",
    "https://a.example/jane.html, https://a.example/jane/index.html, true",
    "https://a.example/jane, https://a.example/, false",
    "https://a.example/p?id=1, https://a.example/p?id=2, false"
  })
  void tellsTwoSpellingsOfAnAddressFromTwoAddresses(String one, String other, boolean alike) {
    assertThat(UrlSpelling.areAlike(UrlParser.parse(one), UrlParser.parse(other))).isEqualTo(alike);
  }

  @Test
  void aPartialAnswerCostsNoLoggedQuery() throws InterruptedException {
    serve(List.of("/stays"), path -> SharedPerk.article(site.url(path), "jxqwvzk"));
    List.of("jxqwvzk", "kzvwqxj").forEach(perk::search);
    List<SearchRequest> asked = new ArrayList<>();
    RevealingQueries queries =
        new RevealingQueries(
            perk.instance.percolator(),
            perk.instance.queries(),
            request -> {
              asked.add(request);
              return asked.size() <= 2
                  ? new SearchResponse(0, true, 0, true, null, false, false, List.of(), Map.of())
                  : perk.instance.root().search(request);
            });

    // As when no history is kept, the words that were noted are all that is left of the page.
    KeyPrefixes gone = KeyPrefixes.of(List.of(UrlParser.parse(site.url("/gone"))), false);
    assertThat(queries.forget(gone, List.of("jxqwvzk", "kzvwqxj"), new Holdup())).isEqualTo(1);

    assertThat(perk.instance.queries().queries()).contains("jxqwvzk").doesNotContain("kzvwqxj");
    assertThat(asked).allMatch(request -> request.without().contains(RankingSignal.MEANING));
  }

  @Test
  void aMistypedUrlIsNoSuccess() {
    Ran ran = perk.run("erase", "--yes", site.url("/persn"));
    assertThat(ran.exit()).isEqualTo(1);
    assertThat(ran.err()).contains("never seen");
    assertThat(perk.output("remove", "--list")).doesNotContain("persn");
  }
}
