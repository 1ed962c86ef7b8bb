package io.freshet.connector.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.config.ReceiverConfig;
import io.freshet.core.model.config.ReceiverConfig.Type;
import io.freshet.core.model.config.Secret;
import io.freshet.core.port.Sender.Failure;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The answers that Slack and Power Automate give, and what each means for the message. */
class HttpSenderTest {
  private static Optional<Failure> send(Type type, Reply reply) {
    try (LoopbackServer server = new LoopbackServer(request -> reply)) {
      ReceiverConfig receiver =
          new ReceiverConfig(
              "r", type, new Secret(server.url() + "/hook"), new Secret("s"), Set.of(), Set.of());
      return new HttpSender().send(receiver, Changes.saying("a", 1), null, Instant.EPOCH);
    }
  }

  private static Reply flowError(String code) {
    return Reply.json(400, "{\"error\":{\"code\":\"" + code + "\",\"message\":\"hush\"}}");
  }

  @ParameterizedTest
  @EnumSource(names = {"TEAMS", "WEBHOOK"})
  void aFlowThatIsOffHasNotRejectedTheMessage(Type type) {
    Failure failure = send(type, flowError("WorkflowTriggerIsNotEnabled")).orElseThrow();

    assertThat(failure.rejected()).isFalse();
    assertThat(failure.cause()).contains("Turn the flow on").doesNotContain("hush");
  }

  @Test
  void aFlowThatRefusesTheBodyHasRejectedIt() {
    assertThat(send(Type.WEBHOOK, flowError("TriggerInputSchemaMismatch")))
        .contains(new Failure("It answered 400. Check its url and type.", true, Duration.ZERO));
  }

  @ParameterizedTest
  @CsvSource({
    "400, invalid_payload, true",
    "403, action_prohibited, false",
    "404, channel_not_found, false",
    "410, channel_is_archived, false",
    "500, rollup_error, false"
  })
  void slackRejectsAMessageOnlyForItsPayload(int status, String error, boolean rejected) {
    assertThat(send(Type.SLACK, Reply.text(status, "text/html", error)).map(Failure::rejected))
        .contains(rejected);
  }

  @Test
  void aRateLimitGivesItsWait() {
    assertThat(send(Type.SLACK, Reply.empty(429).with("Retry-After", "30")))
        .contains(new Failure("It answered 429.", false, Duration.ofSeconds(30)));
  }

  @Test
  void bothChatsAnswersOfSuccessCount() {
    assertThat(send(Type.SLACK, Reply.text(200, "text/html", "ok"))).isEmpty();
    assertThat(send(Type.TEAMS, Reply.empty(202))).isEmpty();
  }

  @Test
  void theStatusDecidesWhenTheBodyIsEndlessOrBroken() {
    assertThat(send(Type.TEAMS, endless(200))).isEmpty();
    assertThat(send(Type.TEAMS, endless(400)).map(Failure::rejected)).contains(true);
    Reply broken = new Reply(400, Map.of(), 99, new ByteArrayInputStream("{".getBytes(UTF_8)));
    assertThat(send(Type.TEAMS, broken).map(Failure::rejected)).contains(true);
  }

  private static Reply endless(int status) {
    return new Reply(
        status,
        Map.of(),
        Long.MAX_VALUE,
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] buffer, int from, int length) {
            return length;
          }
        });
  }

  @Test
  void aConnectionThatIsClosedUnansweredGetsASecondTry() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
      FutureTask<Long> answering =
          new FutureTask<>(
              () -> {
                server.accept().close();
                try (Socket second = server.accept()) {
                  second.getInputStream().read();
                  second
                      .getOutputStream()
                      .write(
                          "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
                  return second.getInputStream().transferTo(OutputStream.nullOutputStream());
                }
              });
      new Thread(answering).start();
      Secret url = new Secret("http://127.0.0.1:" + server.getLocalPort() + "/hook");
      ReceiverConfig receiver = new ReceiverConfig("r", Type.SLACK, url, null, Set.of(), Set.of());

      assertThat(new HttpSender().send(receiver, Changes.saying("a", 1), null, Instant.EPOCH))
          .isEmpty();
    }
  }
}
