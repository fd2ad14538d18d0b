package dev.perk.percolator.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perk.percolator.Codec;
import dev.perk.percolator.Column;
import dev.perk.percolator.Observer;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.Queue;
import dev.perk.percolator.RowRange;
import dev.perk.percolator.Snapshot;
import dev.perk.percolator.Table;
import dev.perk.percolator.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Transfers that must keep the total, with two observers whose results can be recounted: one books
 * each transfer from a queue, and one mirrors each balance. An empty account is deleted.
 */
final class Bank {
  static final Table ACCOUNTS = Table.named("accounts").splitAt(List.of("5"));

  private static final int COUNT = 20;
  private static final long OPENING_BALANCE = 100;
  private static final Column<Long> BALANCE = ACCOUNTS.column("balance", Codec.LONG);
  private static final Column<Long> BOOKED = ACCOUNTS.column("booked", Codec.LONG);
  private static final Column<Long> MIRROR = ACCOUNTS.column("mirror", Codec.LONG);

  private record Posting(String account, long amount) {}

  private static final Queue<Posting> POSTINGS =
      Queue.named(
          "postings",
          2,
          Codec.fields(
              (posting, out) -> out.text(posting.account()).number(posting.amount()),
              in -> new Posting(in.text(), in.number())));

  private Bank() {}

  static Observer[] observers() {
    return new Observer[] {
      Observer.ofQueue("book", POSTINGS, (tx, partition, postings) -> book(tx, postings)),
      Observer.ofColumn("mirror", BALANCE, Bank::mirror)
    };
  }

  static void open(Percolator percolator) {
    percolator.transact(tx -> IntStream.range(0, COUNT).forEach(i -> post(tx, i, OPENING_BALANCE)));
  }

  static void step(Percolator percolator, Random random) {
    if (random.nextInt(4) == 0) {
      assertThat(total(percolator.read(snapshot -> all(snapshot, BALANCE))))
          .isEqualTo(COUNT * OPENING_BALANCE);
      return;
    }
    int from = random.nextInt(COUNT);
    int to = random.nextInt(COUNT);
    long wanted = 1 + random.nextLong(OPENING_BALANCE);
    percolator.transact(
        tx -> {
          long amount = Math.min(wanted, tx.get(Integer.toString(from), BALANCE).orElse(0L));
          post(tx, from, -amount);
          post(tx, to, amount);
        });
  }

  /** Call it when the observers are idle. */
  static void audit(Percolator percolator) {
    try (Snapshot snapshot = percolator.snapshot()) {
      Map<String, Long> balances = all(snapshot, BALANCE);
      assertThat(percolator.setAside(snapshot)).isEmpty();
      assertThat(total(balances)).isEqualTo(COUNT * OPENING_BALANCE);
      assertThat(all(snapshot, BOOKED)).as("the sums of the postings").isEqualTo(balances);
      assertThat(all(snapshot, MIRROR)).as("the mirrored balances").isEqualTo(balances);
    }
  }

  private static void post(Transaction tx, int account, long amount) {
    add(tx, Integer.toString(account), BALANCE, amount);
    tx.send(POSTINGS, account % 2, new Posting(Integer.toString(account), amount));
  }

  // Postings that came out of order would overdraw, and the row would be set aside.
  private static void book(Transaction tx, List<Posting> postings) {
    postings.forEach(posting -> add(tx, posting.account(), BOOKED, posting.amount()));
  }

  private static void mirror(Transaction tx, List<String> accounts) {
    Map<String, Long> balances = tx.getAll(accounts, BALANCE);
    accounts.forEach(account -> store(tx, account, MIRROR, balances.getOrDefault(account, 0L)));
  }

  private static void add(Transaction tx, String account, Column<Long> column, long amount) {
    store(tx, account, column, tx.get(account, column).orElse(0L) + amount);
  }

  private static void store(Transaction tx, String account, Column<Long> column, long value) {
    assertThat(value).as("%s of %s", column, account).isNotNegative();
    if (value == 0) {
      tx.delete(account, column);
    } else {
      tx.set(account, column, value);
    }
  }

  private static Map<String, Long> all(Snapshot snapshot, Column<Long> column) {
    return snapshot
        .scan(RowRange.all(), column)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static long total(Map<String, Long> balances) {
    return balances.values().stream().mapToLong(Long::longValue).sum();
  }
}
