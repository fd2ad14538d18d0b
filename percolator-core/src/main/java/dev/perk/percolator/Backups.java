package dev.perk.percolator;

import dev.perk.percolator.internal.store.Catalog;
import dev.perk.percolator.internal.txn.CommitPause;
import dev.perk.percolator.internal.txn.GarbageCollection;
import dev.perk.percolator.internal.txn.Protocol;
import dev.perk.schema.MobStorage;
import dev.perk.schema.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.SnapshotDescription;

/**
 * Backups of a namespace. One is an HBase snapshot of each table, named {@code NAME.TABLE}. The
 * catalog's comes last, so a backup is whole if it has that one. The account needs the admin
 * permission.
 */
public final class Backups {
  private final Connection connection;
  private final String namespace;
  private final Protocol protocol;
  private final GarbageCollection gc;

  Backups(Connection connection, String namespace, Protocol protocol, GarbageCollection gc) {
    this.connection = connection;
    this.namespace = namespace;
    this.protocol = protocol;
    this.gc = gc;
  }

  List<String> take(String name) throws InterruptedException {
    try (Admin admin = connection.getAdmin()) {
      if (!snapshotsOf(admin, name).isEmpty()) {
        throw new PercolatorException(
            "HBase already has snapshots named %s.*; choose another name, or delete them."
                .formatted(name));
      }
      List<String> taken = new ArrayList<>();
      try {
        takeAll(admin, name, taken);
      } catch (IOException | RuntimeException e) {
        for (int i = taken.size() - 1; i >= 0; i--) {
          admin.deleteSnapshot(taken.get(i));
        }
        throw e;
      }
      return taken;
    } catch (IOException e) {
      throw failure("Could not take the backup " + name, e);
    }
  }

  private void takeAll(Admin admin, String name, List<String> taken)
      throws IOException, InterruptedException {
    List<String> tables = new ArrayList<>(protocol.parts().catalog().read().tables().keySet());
    // What is flushed now need not be during the pause.
    for (String table : tables) {
      admin.flush(TableName.valueOf(namespace, table));
    }
    try (CommitPause pause = CommitPause.begin(protocol, gc)) {
      tables = new ArrayList<>(protocol.parts().catalog().read().tables().keySet());
      // Last also because its high mark must be above every timestamp in the others.
      tables.add(Catalog.TABLE);
      for (String table : tables) {
        admin.snapshot(name + "." + table, TableName.valueOf(namespace, table));
        taken.add(name + "." + table);
        if (!pause.isUnbroken()) {
          throw new PercolatorException(
              "The backup was given up, because its process lost touch with ZooKeeper; try again.");
        }
      }
    }
  }

  /**
   * Makes a namespace's tables from a backup, which stays as it is.
   *
   * @throws PercolatorException if the backup is not whole, or the namespace has one of its tables
   */
  public static void restore(Connection connection, String name, String namespace) {
    try (Admin admin = connection.getAdmin()) {
      List<String> tables =
          snapshotsOf(admin, name).stream()
              .map(snapshot -> snapshot.getName().substring(name.length() + 1))
              .sorted(Comparator.comparing(Catalog.TABLE::equals))
              .toList();
      if (!tables.contains(Catalog.TABLE)) {
        throw new PercolatorException(
            "There is no whole backup %s: HBase shows no snapshot %s.%s."
                .formatted(name, name, Catalog.TABLE));
      }
      for (String table : tables) {
        if (admin.tableExists(TableName.valueOf(namespace, table))) {
          throw new PercolatorException(
              "The table %s:%s exists; restore into another namespace, or drop its tables first."
                  .formatted(namespace, table));
        }
      }
      Tables.ensureNamespace(admin, namespace);
      MobStorage mob = MobStorage.of(admin);
      for (String table : tables) {
        admin.cloneSnapshot(name + "." + table, TableName.valueOf(namespace, table));
        mob.detachClone(connection, TableName.valueOf(namespace, table));
      }
    } catch (IOException e) {
      throw failure("Could not restore the backup " + name, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PercolatorException("Interrupted while restoring the backup " + name + ".", e);
    }
  }

  private static List<SnapshotDescription> snapshotsOf(Admin admin, String name)
      throws IOException {
    if (!name.matches("[A-Za-z0-9][\\w-]{0,63}")) {
      throw new IllegalArgumentException(
          "'" + name + "' cannot name a backup: use up to 64 letters, digits, '-' or '_'.");
    }
    return admin.listSnapshots(Pattern.compile(name + "\\..+"));
  }

  private static PercolatorException failure(String action, IOException cause) {
    return new PercolatorException(
        action + ": " + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""), cause);
  }
}
