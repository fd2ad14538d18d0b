package dev.perk.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perk.embedded.EmbeddedHBase;
import dev.perk.percolator.Backups;
import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class BackupOfLargeValuesTest {
  private static final Table FILES = Table.named("files");
  private static final Column<byte[]> BODY = FILES.column("body", Codec.BYTES);

  @Test
  void aBackupOfARestoredStoreIsWholeWhenAllBeforeItHasGone(@TempDir Path folder) throws Exception {
    byte[] body = new byte[300_000];
    new Random(1).nextBytes(body);
    try (EmbeddedHBase hbase = EmbeddedHBase.startWithDeferredSync(folder);
        Connection connection = ConnectionFactory.createConnection(hbase.configuration());
        Admin admin = connection.getAdmin()) {
      try (Percolator first = open(connection, "first")) {
        first.transact(tx -> tx.set("a", BODY, body));
        first.backUp("monday");
      }
      assertThat(FileUtils.sizeOfDirectory(folder.resolve("hbase/mobdir").toFile()))
          .isGreaterThan(body.length);
      // In place, the regions have the names that they had.
      dropTables(admin);
      Backups.restore(connection, "monday", "first");
      try (Percolator restored = open(connection, "first")) {
        restored.backUp("tuesday");
      }

      admin.deleteSnapshots(Pattern.compile("monday\\..*"));
      dropTables(admin);
      assertThat(hbase.purge()).as("the later backup keeps its files").isFalse();
      Backups.restore(connection, "tuesday", "second");

      try (Percolator second = open(connection, "second")) {
        assertThat(second.read(now -> now.get("a", BODY)).orElseThrow()).isEqualTo(body);
      }
    }
  }

  private static Percolator open(Connection connection, String namespace) {
    return Percolator.builder(connection).namespace(namespace).tables(FILES).open();
  }

  private static void dropTables(Admin admin) throws IOException {
    for (TableName table : admin.listTableNames()) {
      admin.disableTable(table);
      admin.deleteTable(table);
    }
  }
}
