package dev.perk.schema;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TablesTest {
  private static final TableName NAME = TableName.valueOf("space", "pages");

  @Test
  void aTableAsItIsCreatedPasses() {
    assertThatCode(() -> Tables.check(ours().build())).doesNotThrowAnyException();
  }

  @Test
  void aForeignTableIsRefused() throws IOException {
    assertRefused(ours().removeValue(Tables.FORMAT_KEY), "was not created by this library");
    assertRefused(ours().setValue(Tables.FORMAT_KEY, "one"), "was not created by this library");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    assertRefused(ours().setValue(Tables.FORMAT_KEY, "99"), "has format version 99");
  }

  @ParameterizedTest
  @EnumSource
  void aFamilyThatCouldDropVersionsIsRefused(Family family) throws IOException {
    assertRefused(ours().modifyColumnFamily(copy(family).setMaxVersions(3).build()), "VERSIONS");
    assertRefused(ours().modifyColumnFamily(copy(family).setTimeToLive(60).build()), "no TTL");
    assertRefused(ours().removeColumnFamily(family.bytes()), "needs a family");
  }

  @Test
  void aTableWithoutTheEndpointIsRefused() throws IOException {
    assertRefused(ours().removeValue("coprocessor$1"), "MultiRowMutationEndpoint");
  }

  private static TableDescriptorBuilder ours() throws IOException {
    return TableDescriptorBuilder.newBuilder(Tables.describe(NAME, new MobStorage(false)));
  }

  private static ColumnFamilyDescriptorBuilder copy(Family family) throws IOException {
    return ColumnFamilyDescriptorBuilder.newBuilder(ours().build().getColumnFamily(family.bytes()));
  }

  private static void assertRefused(TableDescriptorBuilder table, String reason) {
    assertThatThrownBy(() -> Tables.check(table.build()))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("space:pages", reason);
  }
}
