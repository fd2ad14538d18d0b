package dev.perk.bench.faults;

import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.Snapshot;
import dev.perk.percolator.Table;
import dev.perk.percolator.Transaction;
import dev.perk.schema.Family;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/**
 * A user of the library, on the HBase inside a Perk. It audits a bank, and then moves money until
 * it is killed. Meanwhile it flushes and compacts single families of all tables, Perk's too.
 */
public final class BankClient {
  /** Starts the line that gives the sum of all balances, and the number of transfers ever made. */
  static final String AUDIT = "audit ";

  /** Starts the line that gives the number of a transfer whose commit has returned. */
  static final String COMMITTED = "committed ";

  private static final int ACCOUNTS = 20;

  /** Large enough for a MOB file. */
  private static final int RECEIPT_BYTES = 150_000;

  private static final Duration BETWEEN_FLUSHES = Duration.ofMillis(100);

  // Two tables, so that a transfer spans regions.
  private static final Table SAVINGS = Table.named("savings");
  private static final Table LOANS = Table.named("loans");
  private static final Column<Long> SAVED = SAVINGS.column("balance", Codec.LONG);
  private static final Column<Long> OWED = LOANS.column("balance", Codec.LONG);
  private static final Column<Long> TRANSFERS = SAVINGS.column("transfers", Codec.LONG);
  private static final Column<byte[]> RECEIPT = LOANS.column("receipt", Codec.BYTES);

  private BankClient() {}

  /** Its one argument is ZooKeeper's address. */
  public static void main(String[] args) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    conf.set(HConstants.ZOOKEEPER_QUORUM, args[0]);
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
    Random random = new Random();
    try (Connection connection = ConnectionFactory.createConnection(conf);
        Percolator bank =
            Percolator.builder(connection).namespace("bank").tables(SAVINGS, LOANS).open()) {
      System.out.println(bank.read(BankClient::audit));
      try (Repeater unused = new Repeater(BETWEEN_FLUSHES, () -> flushOne(connection, random))) {
        while (!System.out.checkError()) {
          System.out.println(COMMITTED + bank.transactAndGet(tx -> transfer(tx, random)));
        }
      }
    }
  }

  private static String audit(Snapshot books) {
    long total = sum(books, SAVED) + sum(books, OWED);
    long transfers = books.get("bank", TRANSFERS).orElse(0L);
    for (long number = transfers; number > Math.max(0, transfers - ACCOUNTS); number--) {
      if (!Arrays.equals(books.get(receiptRow(number), RECEIPT).orElse(null), receipt(number))) {
        throw new IllegalStateException("The receipt of transfer " + number + " is lost.");
      }
    }
    return AUDIT + total + " " + transfers;
  }

  private static long sum(Snapshot books, Column<Long> balances) {
    return books.scan(RowRange.all(), balances).mapToLong(account -> account.getValue()).sum();
  }

  private static long transfer(Transaction tx, RandomGenerator random) {
    long amount = random.nextLong(1, 1000);
    add(tx, "account" + random.nextInt(ACCOUNTS), SAVED, amount);
    add(tx, "account" + random.nextInt(ACCOUNTS), OWED, -amount);
    add(tx, "bank", TRANSFERS, 1);
    long number = tx.get("bank", TRANSFERS).orElseThrow();
    tx.set(receiptRow(number), RECEIPT, receipt(number));
    return number;
  }

  private static String receiptRow(long transfer) {
    return "receipt" + transfer % ACCOUNTS;
  }

  private static byte[] receipt(long transfer) {
    byte[] receipt = new byte[RECEIPT_BYTES];
    new Random(transfer).nextBytes(receipt);
    return receipt;
  }

  private static void add(Transaction tx, String row, Column<Long> column, long amount) {
    tx.set(row, column, tx.get(row, column).orElse(0L) + amount);
  }

  private static void flushOne(Connection connection, RandomGenerator random) {
    try (Admin admin = connection.getAdmin()) {
      List<TableName> tables = List.of(admin.listTableNames());
      TableName table = tables.get(random.nextInt(tables.size()));
      List<Family> families = List.of(Family.values());
      byte[] family = families.get(random.nextInt(families.size())).bytes();
      admin.flush(table, family);
      admin.majorCompact(table, family);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
