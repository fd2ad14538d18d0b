package dev.perk.serving.api;

import static dev.perk.serving.TestPage.page;

import dev.perk.serving.MemoryFeed;
import dev.perk.serving.TestClient;
import dev.perk.serving.TestIndex;
import dev.perk.serving.web.WebServer;
import dev.perk.serving.web.WebSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/** A few pages behind both ports. The public one has the prefix {@code /find} and allows CORS. */
final class ServedIndex implements AutoCloseable {
  static final String HOSTILE_TITLE = "<Component> & \"props\" <img src=x onerror=alert(1)>";

  final TestIndex index;
  final WebServer web;
  final TestClient operator;
  final TestClient visitor;

  ServedIndex(Path folder) throws IOException {
    index = new TestIndex(new MemoryFeed(2), folder, 1);
    for (int i = 1; i <= 23; i++) {
      index.feed.put(
          page("http://birds.test/heron/" + i, "Heron sighting " + i, "A grey heron by the weir.")
              .published("2020-01-%02dT00:00:00Z".formatted(i))
              .build());
    }
    index.put(
        page("http://zoo.test/otters", "Otters", "Sea otters hold hands while they sleep.")
            .changed(Instant.now().minus(Duration.ofMinutes(185))),
        page("http://river.test/otters", "River otters", "They slide down banks by the weir."),
        page(
            "http://code.test/component",
            HOSTILE_TITLE,
            "Write <script>document.title = 'ran'</script> in a component.\u0008 ]]>"));
    web =
        WebServer.bind(
            WebSettings.of("127.0.0.1", 0, null)
                .withPublicPort("127.0.0.1", 0, "/find")
                .withCorsOrigins(Set.of("*")));
    web.serve(SearchRoutes.of(index.root, index.feed));
    operator = new TestClient(web.address());
    visitor = new TestClient(web.publicAddress().orElseThrow());
  }

  @Override
  public void close() {
    web.close();
    index.close();
  }
}
