package io.freshet.cli.local;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.port.WorkQueue;
import io.freshet.testkit.WorkQueueContract;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InProcessQueueTest extends WorkQueueContract {
  private static final String END = "the end";

  private final BlockingQueue<String> handled = new LinkedBlockingQueue<>();
  private final AtomicInteger failures = new AtomicInteger();
  private InProcessQueue queue;

  @Override
  protected WorkQueue newQueue() {
    queue =
        new InProcessQueue(
            1,
            message -> {
              if (message.equals("flaky") && failures.get() < 2) {
                throw new IllegalStateException();
              }
              handled.add(message);
            },
            error -> failures.incrementAndGet(),
            Duration.ofMillis(1));
    return queue;
  }

  /** One worker takes due messages in order, so all have run once a new one has. */
  @Override
  protected List<String> receive() {
    queue.send(END, Duration.ZERO);
    return Stream.generate(this::next).takeWhile(message -> !message.equals(END)).toList();
  }

  private String next() {
    try {
      return requireNonNull(handled.poll(1, TimeUnit.MINUTES));
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @AfterEach
  void close() {
    queue.close();
  }

  @Test
  void aMessageThatFailsComesAgain() {
    queue.send("flaky", Duration.ZERO);

    assertThat(next()).isEqualTo("flaky");
    assertThat(failures).hasValue(2);
  }
}
