package dev.perk.observers.shard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private final AtomicLong clock = new AtomicLong(-5);
  private final Admission admission = new Admission(clock::get);

  @Test
  void aBurstPassesAndThenASteadyRateThatDoesNotPileUp() {
    assertThat(admittedAfter(Duration.ZERO)).isEqualTo(200);
    assertThat(admittedAfter(Duration.ofSeconds(1))).isEqualTo(20);
    assertThat(admittedAfter(Duration.ofDays(1))).isEqualTo(200);
  }

  private long admittedAfter(Duration pause) {
    clock.addAndGet(pause.toNanos());
    return IntStream.range(0, 1000).filter(page -> admission.admitsOneMore()).count();
  }
}
