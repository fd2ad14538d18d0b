package dev.perk.serving.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PacingTest {
  private final Pacing pacing = new Pacing(0);

  @BeforeEach
  void showALargeBatch() {
    pacing.applied(500, true, 0);
    pacing.refreshed(0);
  }

  @Test
  void aLoneChangeAfterAnotherShowsAtOnce() {
    pacing.applied(1, false, at(600));
    pacing.refreshed(at(600));
    pacing.applied(1, false, at(601));
    assertThat(pacing.shouldRefresh(at(601))).isTrue();
  }

  @Test
  void aFloodShowsEveryThreeSeconds() {
    pacing.applied(500, true, at(400));
    assertThat(pacing.shouldRefresh(at(2999))).isFalse();
    assertThat(pacing.shouldRefresh(at(3000))).isTrue();
  }

  @Test
  void anEditAmongAFloodWaitsHalfASecondAtMost() {
    pacing.applied(1, false, at(100));
    pacing.applied(500, true, at(400));
    assertThat(pacing.shouldRefresh(at(499))).isFalse();
    assertThat(pacing.shouldRefresh(at(500))).isTrue();
  }

  @Test
  void theEndOfAFloodDoesNotWaitForMore() {
    pacing.applied(500, true, at(400));
    pacing.reachedEndOfLog();
    assertThat(pacing.idleNanos(at(400))).isEqualTo(at(100));
    assertThat(pacing.shouldRefresh(at(500))).isTrue();
  }

  private static long at(long millis) {
    return Duration.ofMillis(millis).toNanos();
  }
}
