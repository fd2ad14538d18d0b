package dev.perk.observers.shard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AdmissionTest {
  private final AtomicLong clock = new AtomicLong(-5);
  private final Admission admission = new Admission(clock::get);

  @Test
  void aSteadyRatePassesAndItsAllowanceDoesNotPileUp() {
    assertThat(admittedOf(2000, Duration.ofMillis(50))).isEqualTo(2000);
    clock.addAndGet(Duration.ofDays(1).toNanos());
    assertThat(admittedOf(1000, Duration.ZERO)).isEqualTo(200);
  }

  @Test
  void aFloodGetsAFewPagesEveryThreeSeconds() {
    assertThat(admittedOf(1000, Duration.ZERO)).isEqualTo(200);
    assertThat(admittedOf(299, Duration.ofMillis(10))).isZero();
    clock.addAndGet(Duration.ofMillis(10).toNanos());
    assertThat(admittedOf(1000, Duration.ZERO)).isEqualTo(12);
    assertThat(admittedOf(6000, Duration.ofMillis(10))).isBetween(4 * 60, 5 * 60);
  }

  private int admittedOf(int pages, Duration apart) {
    int admitted = 0;
    for (int page = 0; page < pages; page++) {
      clock.addAndGet(apart.toNanos());
      admitted += admission.admitsOneMore() ? 1 : 0;
    }
    return admitted;
  }
}
