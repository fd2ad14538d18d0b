package dev.perk.percolator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ExportLogTest {
  private static Percolator percolator;

  @BeforeAll
  static void open() {
    percolator = MiniCluster.builder().open();
  }

  @AfterAll
  static void close() {
    percolator.close();
  }

  @Test
  void aFollowerMissesNothingThoughWritersCommitOutOfTimestampOrder() {
    ExportLog<String> log = ExportLog.named("order", Codec.STRING);
    AtomicBoolean overtaken = new AtomicBoolean();
    List<ExportLog.Entry<String>> followed = new ArrayList<>();
    percolator.transact(
        early -> {
          if (!overtaken.getAndSet(true)) {
            percolator.transact(late -> log.append(late, "started second"));
            followed.addAll(percolator.read(s -> log.read(s, 0, 10)));
          }
          log.append(early, "started first");
        });
    followed.addAll(percolator.read(s -> log.read(s, followed.size(), 10)));
    assertThat(followed)
        .containsExactly(
            new ExportLog.Entry<>(1, "started second"), new ExportLog.Entry<>(2, "started first"));
  }

  @Test
  void aFollowerBehindTheTrimIsToldSo() {
    ExportLog<Long> log = ExportLog.named("trim", Codec.LONG);
    percolator.transact(tx -> LongStream.rangeClosed(1, 5).forEach(n -> log.append(tx, n)));
    try (Transaction trim = percolator.begin()) {
      assertThat(log.trim(trim, 3)).isEqualTo(3);
      percolator.transact(tx -> log.append(tx, 6L));
      trim.commit();
    }
    try (Snapshot snapshot = percolator.snapshot()) {
      assertThat(log.read(snapshot, 3, 2))
          .extracting(ExportLog.Entry::value)
          .containsExactly(4L, 5L);
      assertThat(log.read(snapshot, 6, 2)).isEmpty();
      assertThatThrownBy(() -> log.read(snapshot, 2, 2))
          .isInstanceOf(ExportLog.TrimmedException.class);
    }
  }

  @Test
  void aListenerHearsOfCommittedEntriesUntilItUnsubscribes() {
    ExportLog<Long> log = ExportLog.named("listen", Codec.LONG);
    Thread writer = Thread.currentThread();
    List<Long> heads = new ArrayList<>();
    Runnable listener =
        () -> {
          // Other threads call it too, whenever something may have been missed.
          if (Thread.currentThread() == writer) {
            heads.add(percolator.read(log::head));
          }
        };
    try (var unused = percolator.listen(log.topic(), listener)) {
      try (Transaction abandoned = percolator.begin()) {
        log.append(abandoned, 0L);
      }
      percolator.transact(tx -> log.append(tx, 1L));
    }
    percolator.transact(tx -> log.append(tx, 2L));
    assertThat(heads).containsExactly(1L);
  }
}
