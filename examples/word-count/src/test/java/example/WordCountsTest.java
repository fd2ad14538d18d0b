package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perk.embedded.EmbeddedHBase;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way to test observers: a real HBase in this JVM, a change, and a wait until idle. */
class WordCountsTest {
  @Test
  void countsFollowTheDocumentsAcrossARestart(@TempDir Path folder) throws Exception {
    try (EmbeddedHBase hbase = EmbeddedHBase.start(folder);
        Connection connection = ConnectionFactory.createConnection(hbase.configuration())) {
      try (WordCounts words = new WordCounts(connection)) {
        words.put("first", "The tide turns, the tern turns.");
        words.put("second", "The ferry waits.");
        assertEquals(Map.of("tern", 1L, "the", 3L, "tide", 1L, "turns", 2L), words.counts("t"));

        words.put("first", "A tern waits.");
        words.remove("second");
      }
      try (WordCounts words = new WordCounts(connection)) {
        assertEquals(Map.of("a", 1L, "tern", 1L, "waits", 1L), words.counts(""));
      }
    }
  }
}
