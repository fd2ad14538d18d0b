package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ObserverTest {
  private static final Table DOCS = Table.named("docs");
  private static final Column<String> WORD = DOCS.column("word", Codec.STRING);
  private static final Column<Long> COUNT = DOCS.column("count", Codec.LONG);
  private static final Queue<String> SEEN = Queue.named("seen", 2, Codec.STRING);
  private static final AtomicBoolean poisonKills = new AtomicBoolean(true);
  private static Percolator percolator;

  @BeforeAll
  static void open() {
    Observer reader =
        Observer.ofColumn(
            "reader",
            WORD,
            (tx, rows) -> {
              for (String word : tx.getAll(rows, WORD).values()) {
                if (word.equals("venom") || (word.equals("poison") && poisonKills.get())) {
                  throw new IllegalStateException("cannot stomach this");
                }
                tx.send(SEEN, word.length() % 2, word);
              }
            });
    Observer counter =
        Observer.ofQueue(
            "counter",
            SEEN,
            (tx, partition, words) ->
                words.forEach(word -> tx.set(word, COUNT, tx.get(word, COUNT).orElse(0L) + 1)));
    percolator = MiniCluster.builder().tables(DOCS).observers(reader, counter).open();
  }

  @AfterAll
  static void close() {
    percolator.close();
  }

  @Test
  void eachChangeIsCountedOnceByTheTimeItIsIdle() {
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            i -> percolator.transact(tx -> tx.set("doc" + i, WORD, i % 4 == 0 ? "ox" : "elk")));
    await().until(percolator::isIdle);
    assertThat(percolator.<Map<String, Long>>read(s -> s.getAll(List.of("ox", "elk"), COUNT)))
        .isEqualTo(Map.of("ox", 50L, "elk", 150L));
  }

  @Test
  void aRowThatKeepsFailingIsSetAsideAloneAndCanBeRetried() {
    percolator.transact(
        tx ->
            IntStream.range(0, 20)
                .forEach(i -> tx.set("dish" + i, WORD, i == 7 ? "poison" : "soup")));
    await().until(percolator::isIdle);
    List<SetAside> aside = percolator.read(s -> percolator.setAside(s).toList());
    assertThat(aside).extracting(SetAside::row).containsExactly("dish7");
    assertThat(aside.get(0).error()).contains("cannot stomach this");
    assertThat(count("soup")).contains(19L);

    poisonKills.set(false);
    assertThat(percolator.retry(aside.get(0))).isTrue();
    await().until(percolator::isIdle);
    assertThat(count("poison")).contains(1L);
  }

  @Test
  void aRowThatIsPutRightIsNoLongerSetAside() {
    percolator.transact(tx -> tx.set("mended", WORD, "venom"));
    Idle.await(percolator);
    SetAside aside = percolator.read(s -> percolator.setAside(s).findFirst().orElseThrow());

    percolator.transact(tx -> tx.set("mended", WORD, "tea"));
    Idle.await(percolator);
    assertThat(count("tea")).contains(1L);
    assertThat(percolator.retry(aside)).isFalse();
  }

  @Test
  void reobservingRunsTheObserverAgainAndProtectingDoesNot() {
    percolator.transact(tx -> tx.set("twice", WORD, "echo"));
    Idle.await(percolator);
    percolator.transact(tx -> tx.protect("twice", WORD));
    Idle.await(percolator);
    assertThat(count("echo")).contains(1L);
    percolator.transact(tx -> tx.reobserve("twice", WORD));
    Idle.await(percolator);
    assertThat(count("echo")).contains(2L);
  }

  private static Optional<Long> count(String word) {
    return percolator.read(s -> s.get(word, COUNT));
  }
}
