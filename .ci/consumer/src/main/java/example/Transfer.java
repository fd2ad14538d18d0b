package example;

import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Table;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** Moves 7 from one row to another, on the HBase behind the ZooKeeper in its argument. */
public final class Transfer {
  private static final Table ACCOUNTS = Table.named("accounts");
  private static final Column<Long> BALANCE = ACCOUNTS.column("balance", Codec.LONG);

  public static void main(String[] args) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    conf.set("hbase.zookeeper.quorum", args[0]);
    try (Connection connection = ConnectionFactory.createConnection(conf);
        Percolator percolator = Percolator.builder(connection).tables(ACCOUNTS).open()) {
      long before = percolator.read(now -> now.get("to", BALANCE).orElse(0L));
      percolator.transact(
          tx -> {
            tx.set("from", BALANCE, tx.get("from", BALANCE).orElse(0L) - 7);
            tx.set("to", BALANCE, tx.get("to", BALANCE).orElse(0L) + 7);
          });
      long from = percolator.read(now -> now.get("from", BALANCE).orElseThrow());
      long to = percolator.read(now -> now.get("to", BALANCE).orElseThrow());
      if (to != before + 7 || from + to != 0) {
        throw new IllegalStateException("The balances are " + from + " and " + to);
      }
      System.out.println("Java " + Runtime.version().feature() + " committed: " + from + ", " + to);
    }
  }
}
