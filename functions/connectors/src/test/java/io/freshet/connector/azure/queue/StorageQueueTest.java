package io.freshet.connector.azure.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.WorkQueue;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import io.freshet.testkit.Request;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageQueueTest {
  private static final SignIn SIGN_IN = SignIn.of(Map.of());
  private static final String SENT =
      "<QueueMessagesList><QueueMessage><MessageId>1</MessageId></QueueMessage></QueueMessagesList>";

  @Test
  void aSendIsOneRequestWithPlainTextAndADelayRoundedUp() {
    try (LoopbackServer server =
        new LoopbackServer(request -> Reply.text(201, "application/xml", SENT))) {
      StorageQueue.open(server.connectionString(), "work", SIGN_IN)
          .send("morning", Duration.ofMillis(1_001));

      assertThat(server.requests()).hasSize(1);
      Request request = server.requests().get(0);
      assertThat(request.query()).containsEntry("visibilitytimeout", "2");
      assertThat(new String(request.body(), UTF_8)).contains("<MessageText>morning</MessageText>");
    }
  }

  @Test
  void aDenialNamesTheQueue() {
    try (LoopbackServer server =
        new LoopbackServer(request -> Reply.error(request, 403, "AuthenticationFailed"))) {
      WorkQueue queue = StorageQueue.open(server.connectionString(), "work", SIGN_IN);

      assertThatExceptionOfType(StorageException.class)
          .isThrownBy(() -> queue.send("morning", Duration.ZERO))
          .matches(StorageException::isRefusal)
          .withMessageContainingAll("/account/work", "AuthenticationFailed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ab", "Work", "a--b", "work-", "a/b"})
  void aBadNameIsRejectedAtOnce(String name) {
    assertThatExceptionOfType(FreshetException.class)
        .isThrownBy(() -> StorageQueue.open("UseDevelopmentStorage=true", name, SIGN_IN))
        .withMessageContaining("not a queue's name");
  }
}
