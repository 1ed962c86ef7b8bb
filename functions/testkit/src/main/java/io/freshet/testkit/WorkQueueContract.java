package io.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.port.WorkQueue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link WorkQueue} must do. */
public abstract class WorkQueueContract {
  private WorkQueue queue;

  protected WorkQueueContract() {}

  /** A queue that holds no message. */
  protected abstract WorkQueue newQueue();

  /** Returns and removes the messages that are now visible in the newest queue. */
  protected abstract List<String> receive();

  @BeforeEach
  void openQueue() {
    queue = newQueue();
  }

  @Test
  void aMessageWithoutADelayIsVisibleAtOnce() {
    queue.send("morning", Duration.ZERO);

    assertThat(receive()).containsExactly("morning");
    assertThat(receive()).isEmpty();
  }

  @Test
  void aDelayThatHasPassedIsNoDelay() {
    queue.send("overdue", Duration.ofSeconds(-5));

    assertThat(receive()).containsExactly("overdue");
  }

  @Test
  void aDelayedMessageStaysHiddenAndHoldsUpNoOther() {
    queue.send("later", Duration.ofHours(1));
    queue.send("much later", Duration.ofDays(6).minusMillis(1));
    queue.send("now", Duration.ZERO);

    assertThat(receive()).containsExactly("now");
  }

  @Test
  void textArrivesAsItWasSent() {
    List<String> messages =
        List.of(
            "{\"gate\":\"it's\"}",
            "<a>&amp;</a>",
            "売上 😀",
            "a%20b+c",
            "two\nlines",
            "bW9ybmluZw==");
    messages.forEach(message -> queue.send(message, Duration.ZERO));

    assertThat(receive()).containsExactlyInAnyOrderElementsOf(messages);
  }

  @Test
  void manySendersLoseNothing() {
    List<String> sent =
        Races.run(
            6,
            i -> {
              queue.send("from " + i, Duration.ZERO);
              return "from " + i;
            });

    assertThat(receive()).hasSameElementsAs(sent);
  }
}
