package dev.perk.serving.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class CatchUpTest {
  private final CatchUp catchUp = new CatchUp();

  private boolean mayEnd(long position, long head, int second) {
    return catchUp.mayEnd(position, () -> head, Duration.ofSeconds(second).toNanos());
  }

  @Test
  void reachingWhereTheLogEndedLongAgoIsNotEnough() {
    assertThat(mayEnd(10, 1000, 0)).isFalse();
    assertThat(mayEnd(999, 1010, 1)).isFalse();
    assertThat(mayEnd(1000, 1600, 60)).isFalse();
    assertThat(mayEnd(1599, 1610, 61)).isFalse();
    assertThat(mayEnd(1600, 1620, 62)).isTrue();
  }

  @Test
  void beginningAgainForgetsTheGoal() {
    assertThat(mayEnd(10, 20, 0)).isFalse();
    catchUp.end();
    catchUp.begin();

    assertThat(catchUp.isUnderWay()).isTrue();
    assertThat(mayEnd(20, 90, 1)).isFalse();
  }
}
