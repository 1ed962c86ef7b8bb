package io.freshet.core.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WorkerPoolTest {
  private static List<Integer> upTo(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  @Test
  void nestedWorkEndsInOrderOnAPoolThatIsTooSmallForIt() {
    Workers pool = new WorkerPool(2);
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();

    List<List<Integer>> results =
        pool.map(
            upTo(30),
            tens ->
                pool.map(
                    upTo(10),
                    ones -> {
                      most.accumulateAndGet(running.incrementAndGet(), Math::max);
                      Thread.yield();
                      running.decrementAndGet();
                      return 10 * tens + ones;
                    }));

    assertThat(results.stream().flatMap(List::stream)).containsExactlyElementsOf(upTo(300));
    // Two threads of the pool, and the caller.
    assertThat(most).hasValueLessThanOrEqualTo(3);
  }

  @Test
  void sixteenTasksAreUnderWayAtOnce() {
    CyclicBarrier together = new CyclicBarrier(16);

    List<Integer> arrivals =
        new WorkerPool()
            .map(
                upTo(16),
                task -> {
                  try {
                    return together.await();
                  } catch (InterruptedException | BrokenBarrierException e) {
                    throw new AssertionError(e);
                  }
                });

    assertThat(arrivals).containsExactlyInAnyOrderElementsOf(upTo(16));
  }

  @Test
  void aFailureIsThrownOnlyOnceTheOtherTasksHaveRun() {
    RuntimeException failure = new IllegalArgumentException();
    AtomicInteger done = new AtomicInteger();

    assertThatThrownBy(
            () ->
                new WorkerPool()
                    .each(
                        upTo(100),
                        task -> {
                          if (task == 0) {
                            throw failure;
                          }
                          done.incrementAndGet();
                        }))
        .isSameAs(failure);

    assertThat(done).hasValue(99);
  }

  @Test
  void anInterruptedCallerBeginsNoMoreWork() {
    AtomicInteger done = new AtomicInteger();

    assertThatThrownBy(
            () ->
                new WorkerPool(0)
                    .each(
                        upTo(5),
                        task -> {
                          done.incrementAndGet();
                          Thread.currentThread().interrupt();
                        }))
        .hasMessage("Freshet is stopping.");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(done).hasValue(1);
  }

  @Test
  void backgroundWorkOnASerialStateTakesNoOtherThread() {
    Workers background = WorkerPool.forSerialState().inBackground();

    assertThat(background.map(List.of(1, 2, 3), item -> Thread.currentThread()))
        .containsOnly(Thread.currentThread());
  }
}
