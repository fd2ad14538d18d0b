package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.perk.schema.Family;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.mob.MobUtils;
import org.junit.jupiter.api.Test;

/** A cluster's own cleaner of MOB files loses values, so none may be left in its care. */
class LargeValuesTest {
  private static final Table FILES = Table.named("files");
  private static final Column<byte[]> BODY = FILES.column("body", Codec.BYTES);

  @Test
  void onAClusterTheyStayInTheRegionsAndAreMovedBackThere() throws IOException {
    String namespace = MiniCluster.newNamespace();
    TableName table = TableName.valueOf(namespace, FILES.name());
    byte[] body = new byte[300_000];
    new Random(1).nextBytes(body);
    Admin admin = MiniCluster.utility().getAdmin();
    try (Percolator store = MiniCluster.builder(namespace).tables(FILES).open()) {
      ColumnFamilyDescriptor data = admin.getDescriptor(table).getColumnFamily(Family.DATA.bytes());
      assertThat(data.isMobEnabled()).isFalse();

      // As in a backup of the embedded HBase.
      admin.modifyColumnFamily(
          table, ColumnFamilyDescriptorBuilder.newBuilder(data).setMobEnabled(true).build());
      store.transact(tx -> tx.set("a", BODY, body));
      admin.flush(table);
      assertThat(bytesInRegion(table)).isLessThan(body.length);
    }

    try (Percolator store = MiniCluster.builder(namespace).tables(FILES).open()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> bytesInRegion(table) > body.length);
      var mobFolder = MobUtils.getMobRegionPath(admin.getConfiguration(), table);
      assertThat(mobFolder.getFileSystem(admin.getConfiguration()).delete(mobFolder, true))
          .isTrue();

      assertThat(store.read(now -> now.get("a", BODY)).orElseThrow()).isEqualTo(body);
    }
  }

  private static long bytesInRegion(TableName table) {
    return MiniCluster.utility().getHBaseCluster().getRegions(table).stream()
        .mapToLong(region -> region.getStore(Family.DATA.bytes()).getStorefilesSize())
        .sum();
  }
}
