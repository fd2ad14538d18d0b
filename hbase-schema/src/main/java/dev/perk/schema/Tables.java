package dev.perk.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/** Creates transactional tables, and checks those that exist. */
public final class Tables {
  /**
   * The version of the cells and of the catalog. A table's descriptor holds the oldest version that
   * may open it.
   */
  public static final int FORMAT_VERSION = 2;

  /** A server's limit on timestamps in the future, which ours seem to be. A table can lift it. */
  public static final String TIMESTAMP_SLOP = "hbase.hregion.keyvalue.timestamp.slop.millisecs";

  static final String FORMAT_KEY = "perk.format";

  private static final String FEWEST_MERGED = "hbase.hstore.compaction.min";

  // It ships with HBase, so the servers need no jar of ours.
  private static final String ENDPOINT =
      "org.apache.hadoop.hbase.coprocessor.MultiRowMutationEndpoint";

  private Tables() {}

  /**
   * Makes sure that the tables exist and are ours. Several processes may do so at once.
   *
   * @param splitsByTable each table's name, with the rows at which to split it if it is new
   * @return the names of the tables that this call created
   */
  public static Set<String> ensure(
      Admin admin, String namespace, Map<String, List<String>> splitsByTable) throws IOException {
    try {
      return createMissing(admin, namespace, splitsByTable);
    } catch (AccessDeniedException e) {
      throw new SchemaException(
          "The namespace %s or some of its tables are missing, and this account may not create them; start once with one that may."
              .formatted(namespace));
    }
  }

  private static Set<String> createMissing(
      Admin admin, String namespace, Map<String, List<String>> splitsByTable) throws IOException {
    ensureNamespace(admin, namespace);
    Map<String, TableDescriptor> existing = new HashMap<>();
    for (TableDescriptor table : admin.listTableDescriptorsByNamespace(namespace.getBytes(UTF_8))) {
      existing.put(table.getTableName().getQualifierAsString(), table);
    }
    List<String> missing = new ArrayList<>();
    List<TableDescriptor> found = new ArrayList<>();
    for (String name : splitsByTable.keySet()) {
      TableDescriptor table = existing.get(name);
      if (table == null) {
        missing.add(name);
      } else {
        check(table);
        found.add(table);
      }
    }
    MobStorage mob = MobStorage.of(admin);
    for (TableDescriptor table : found) {
      mob.adopt(admin, table);
    }
    Map<TableName, Future<Void>> creations = new HashMap<>();
    for (String name : missing) {
      TableName table = TableName.valueOf(namespace, name);
      byte[][] splits =
          splitsByTable.getOrDefault(name, List.of()).stream()
              .map(row -> row.getBytes(UTF_8))
              .toArray(byte[][]::new);
      try {
        creations.put(
            table,
            admin.createTableAsync(describe(table, mob), splits.length == 0 ? null : splits));
      } catch (TableExistsException e) {
        check(admin.getDescriptor(table));
      }
    }
    Set<String> created = new HashSet<>();
    for (var creation : creations.entrySet()) {
      if (await(creation.getValue())) {
        created.add(creation.getKey().getQualifierAsString());
      } else {
        check(admin.getDescriptor(creation.getKey()));
      }
    }
    return created;
  }

  /**
   * Checks a table, and returns its format if it exists. It changes nothing.
   *
   * @throws SchemaException if the table is someone else's, too new or altered
   */
  public static OptionalInt formatOf(Admin admin, String namespace, String name)
      throws IOException {
    if (List.of(admin.listNamespaces()).contains(namespace)) {
      for (TableDescriptor table :
          admin.listTableDescriptorsByNamespace(namespace.getBytes(UTF_8))) {
        if (table.getTableName().getQualifierAsString().equals(name)) {
          check(table);
          return OptionalInt.of(Integer.parseInt(table.getValue(FORMAT_KEY)));
        }
      }
    }
    return OptionalInt.empty();
  }

  /** Those of the tables that exist, but whose descriptors HBase's access control keeps from us. */
  public static Set<String> hidden(Admin admin, String namespace, Set<String> names)
      throws IOException {
    Set<String> hidden = new TreeSet<>();
    if (List.of(admin.listNamespaces()).contains(namespace)) {
      Set<String> unseen = new HashSet<>(names);
      for (TableDescriptor table :
          admin.listTableDescriptorsByNamespace(namespace.getBytes(UTF_8))) {
        unseen.remove(table.getTableName().getQualifierAsString());
      }
      for (String name : unseen) {
        TableName table = TableName.valueOf(namespace, name);
        try {
          // Another process may have created it a moment ago, so only a refusal counts.
          if (admin.tableExists(table)) {
            check(admin.getDescriptor(table));
          }
        } catch (AccessDeniedException e) {
          hidden.add(name);
        }
      }
    }
    return hidden;
  }

  /**
   * Makes earlier releases refuse a table. It is unavailable for a moment, while its regions
   * reopen.
   */
  public static void raiseFormat(Admin admin, String namespace, String name) throws IOException {
    TableDescriptor table = admin.getDescriptor(TableName.valueOf(namespace, name));
    check(table);
    if (Integer.parseInt(table.getValue(FORMAT_KEY)) < FORMAT_VERSION) {
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(table)
              .setValue(FORMAT_KEY, Integer.toString(FORMAT_VERSION))
              .build());
    }
  }

  /**
   * Gives the tables of format 1 today's way of compacting, unless someone has tuned that. Each is
   * unavailable for a moment, while its regions reopen.
   */
  public static void updateCompaction(Admin admin, String namespace) throws IOException {
    for (TableDescriptor table : admin.listTableDescriptorsByNamespace(namespace.getBytes(UTF_8))) {
      ColumnFamilyDescriptor data = table.getColumnFamily(Family.DATA.bytes());
      if (table.getValue(FORMAT_KEY) != null
          && data != null
          && data.getConfiguration().equals(Map.of(FEWEST_MERGED, "8"))) {
        admin.modifyColumnFamily(
            table.getTableName(), seldomMerged(ColumnFamilyDescriptorBuilder.newBuilder(data)));
      }
    }
  }

  /** Creates the namespace if it is missing. */
  public static void ensureNamespace(Admin admin, String namespace) throws IOException {
    if (!List.of(admin.listNamespaces()).contains(namespace)) {
      try {
        await(admin.createNamespaceAsync(NamespaceDescriptor.create(namespace).build()));
      } catch (NamespaceExistException e) {
        // Another process was quicker, which is just as good.
      }
    }
  }

  /** Returns false if another process made the thing first. */
  private static boolean await(Future<Void> creation) throws IOException {
    try {
      creation.get();
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while creating tables.");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TableExistsException
          || e.getCause() instanceof NamespaceExistException) {
        return false;
      }
      throw new IOException(e.getMessage(), e);
    }
  }

  static TableDescriptor describe(TableName name, MobStorage mob) throws IOException {
    return TableDescriptorBuilder.newBuilder(name)
        .setValue(FORMAT_KEY, Integer.toString(FORMAT_VERSION))
        .setValue(TIMESTAMP_SLOP, Long.toString(HConstants.LATEST_TIMESTAMP))
        .setCoprocessor(ENDPOINT)
        .setColumnFamily(
            family(Family.STATE)
                .setDataBlockEncoding(DataBlockEncoding.ROW_INDEX_V1)
                .setBlocksize(16 * 1024)
                .setInMemory(true)
                .build())
        .setColumnFamily(
            seldomMerged(family(Family.DATA).setBlocksize(32 * 1024).setMobEnabled(mob.isSafe())))
        .setColumnFamily(family(Family.NOTIFY).setBloomFilterType(BloomType.NONE).build())
        .build();
  }

  /**
   * A read of a long value names its version and so skips the other files, which need seldom merge.
   * They merge sixteen at a time and only with their like, so a value is rewritten about once.
   */
  private static ColumnFamilyDescriptor seldomMerged(ColumnFamilyDescriptorBuilder data) {
    return data.setConfiguration(FEWEST_MERGED, "16")
        .setConfiguration("hbase.hstore.compaction.ratio", "0.1")
        // With more files than this, HBase's periodic compaction would not be a major one.
        .setConfiguration("hbase.hstore.compaction.max", "100")
        .setConfiguration("hbase.hstore.blockingStoreFiles", "100")
        .build();
  }

  // Only garbage collection knows which versions a snapshot still needs, so HBase must drop none.
  private static ColumnFamilyDescriptorBuilder family(Family family) {
    return ColumnFamilyDescriptorBuilder.newBuilder(family.bytes())
        .setMaxVersions(Integer.MAX_VALUE);
  }

  static void check(TableDescriptor table) throws SchemaException {
    String subject = "The HBase table " + table.getTableName();
    String format = table.getValue(FORMAT_KEY);
    if (format == null || !format.matches("\\d{1,9}")) {
      throw new SchemaException(
          subject + " was not created by this library; choose another name or namespace.");
    }
    if (Integer.parseInt(format) > FORMAT_VERSION) {
      throw new SchemaException(
          "%s has format version %s, and this release reads up to %d; use a newer release."
              .formatted(subject, format, FORMAT_VERSION));
    }
    for (Family family : Family.values()) {
      ColumnFamilyDescriptor found = table.getColumnFamily(family.bytes());
      if (found == null
          || found.getMaxVersions() != Integer.MAX_VALUE
          || found.getTimeToLive() != HConstants.FOREVER) {
        throw new SchemaException(
            "%s needs a family '%s' with unlimited VERSIONS and no TTL."
                .formatted(subject, new String(family.bytes(), UTF_8)));
      }
    }
    if (!table.hasCoprocessor(ENDPOINT)) {
      throw new SchemaException(subject + " needs the coprocessor " + ENDPOINT + ".");
    }
  }
}
