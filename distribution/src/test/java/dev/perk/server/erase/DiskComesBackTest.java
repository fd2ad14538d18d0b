package dev.perk.server.erase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.perk.bench.rig.GeneratedWeb;
import dev.perk.bench.rig.PerkProcess;
import dev.perk.tools.SharedPerk;
import dev.perk.tools.TestSite;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("trial")
class DiskComesBackTest {
  @Test
  void aFolderShrinksByItselfOnceMostPagesHaveGoneWithTheirHistory(@TempDir Path temp)
      throws Exception {
    Path data = temp.resolve("data");
    try (GeneratedWeb web = new GeneratedWeb(2000)) {
      List<String> options = new ArrayList<>(web.runOptions());
      options.addAll(List.of("--keep-history", "0"));
      try (PerkProcess perk = PerkProcess.run(data, options)) {
        perk.awaitIdle();
        // A stop flushes everything, so the dropped pages lie in table files.
        perk.stop();
      }
      long whole = bytesOfPages(data);

      try (PerkProcess perk = PerkProcess.run(data, options)) {
        List<String> sites =
            web.seeds().stream()
                .limit(web.seeds().size() - 1)
                .map(seed -> URI.create(seed).resolve("/").toString())
                .toList();
        perk.client().post("/api/removals", Map.of("urls", sites, "prefix", true));
        assertShrinks(perk, data, whole / 4);
      }
    }
  }

  @Test
  void soDoesOneOfLargeBodies(@TempDir Path temp) throws Exception {
    Path data = temp.resolve("data");
    List<String> options = List.of("--delay", "0", "--keep-history", "0");
    try (TestSite site = new TestSite()) {
      List<String> urls = new ArrayList<>();
      Random random = new Random(1);
      for (int i = 0; i < 40; i++) {
        byte[] picture = new byte[500_000];
        random.nextBytes(picture);
        String html = "<img src='data:,%s'>".formatted(HexFormat.of().formatHex(picture));
        site.put("/" + i, SharedPerk.article("Album " + i, html));
        urls.add(site.url("/" + i));
      }
      try (PerkProcess perk = PerkProcess.run(data, options)) {
        perk.client().post("/api/urls", Map.of("urls", urls));
        perk.awaitIdle();
        perk.stop();
      }
      long whole = bytesOfPages(data);
      assertThat(FileUtils.sizeOfDirectory(data.resolve("hbase/mobdir").toFile()))
          .isGreaterThan(whole / 3);

      try (PerkProcess perk = PerkProcess.run(data, options)) {
        perk.client().post("/api/removals", Map.of("urls", urls.subList(2, urls.size())));
        assertShrinks(perk, data, whole / 8);
      }
    }
  }

  private static void assertShrinks(PerkProcess perk, Path data, long bytes) throws Exception {
    perk.awaitIdle();
    await()
        .atMost(Duration.ofMinutes(8))
        .pollInterval(Duration.ofSeconds(2))
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(bytesOfPages(data)).isLessThan(bytes));
    assertThat(perk.verify()).isTrue();
  }

  /** All but what is there however few pages there are. */
  private static long bytesOfPages(Path data) {
    return Stream.of(
            "shards",
            "hbase/data/perk",
            "hbase/mobdir",
            "hbase/archive/data",
            "hbase/WALs",
            "hbase/oldWALs")
        .map(folder -> data.resolve(folder).toFile())
        .filter(folder -> folder.isDirectory())
        .mapToLong(FileUtils::sizeOfDirectory)
        .sum();
  }
}
