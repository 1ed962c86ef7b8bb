package io.freshet.core.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class BudgetTest {
  /** Any thread may be the first to start. */
  private static final class LastFirst implements Workers {
    @Override
    public void runAll(List<? extends FutureTask<?>> tasks) {
      for (int i = tasks.size() - 1; i >= 0; i--) {
        tasks.get(i).run();
      }
    }

    @Override
    public Mutex newMutex() {
      return new WorkerPool().newMutex();
    }
  }

  @Test
  void aSpentBudgetStillDoesTheFirstItemSoThatACursorMovesOn() {
    Budget spent = new Budget(InstantSource.fixed(Instant.EPOCH.plusSeconds(1)), Instant.EPOCH);
    List<String> done = new ArrayList<>();

    List<String> left = spent.spendOn(List.of("a", "b", "c"), new LastFirst(), done::add);

    assertThat(done).containsExactly("a");
    assertThat(left).containsExactly("b", "c");
  }
}
