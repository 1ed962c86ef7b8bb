package io.freshet.core.model.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.freshet.core.model.common.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MessageCodecTest {
  /** The texts are those that format 1 puts on its queues. */
  static Stream<Arguments> released() {
    return Stream.of(
        arguments(
            Hint.commit("sales", "Tables/a", 7),
            QueueName.EVENTS,
            "{'freshetHint':{'lake':'sales','path':'Tables/a','version':7}}"),
        arguments(
            Hint.folder("sales", "Tables"),
            QueueName.EVENTS,
            "{'freshetHint':{'lake':'sales','path':'Tables','version':-1}}"),
        arguments(
            new Message.ScanBatch("sales", "k-0"),
            QueueName.EVENTS,
            "{'freshetBatch':'k-0','lake':'sales'}"),
        arguments(
            new Message.PlatformPoll("uc", Duration.ofMinutes(5)),
            QueueName.EVENTS,
            "{'freshetPlatform':'uc','intervalSeconds':300}"),
        arguments(
            new Message.PlatformPoll("uc", null), QueueName.EVENTS, "{'freshetPlatform':'uc'}"),
        arguments(new Message.GateCheck("morning", null), QueueName.GATES, "{'gate':'morning'}"),
        arguments(
            new Message.GateCheck("morning", Instant.parse("2026-03-03T07:00:00.001Z")),
            QueueName.GATES,
            "{'gate':'morning','due':'2026-03-03T07:00:00.001Z'}"),
        arguments(new Message.RefreshStep("morning"), QueueName.NOTIFY, "{'refresh':'morning'}"),
        arguments(
            new Message.PassEnd(Instant.parse("2026-03-03T07:00:00.001Z"), Duration.ofMinutes(5)),
            QueueName.EVENTS,
            "{'freshetPassEnd':'2026-03-03T07:00:00.001Z','intervalSeconds':300}"),
        arguments(
            new Message.PassRest(Instant.parse("2026-03-03T07:00:00.001Z")),
            QueueName.EVENTS,
            "{'freshetPassRest':'2026-03-03T07:00:00.001Z'}"),
        arguments(new Message.Announcement(), QueueName.NOTIFY, "{'announce':true}"),
        arguments(new Message.Notification("teams"), QueueName.NOTIFY, "{'receiver':'teams'}"));
  }

  @ParameterizedTest
  @MethodSource("released")
  void eachMessageKeepsItsQueueAndItsText(Message message, QueueName queue, String quoted) {
    String text = quoted.replace('\'', '"');

    assertThat(message.queue()).isEqualTo(queue);
    assertThat(MessageCodec.encode(message)).isEqualTo(text);
    assertThat(MessageCodec.decode(queue, Json.parse("The message", text))).isEqualTo(message);
  }

  @Test
  void anOutsideEventCannotPassForAMessageOfAnotherQueue() {
    var event =
        Json.parse(
            "The event", "{\"type\":\"x\",\"gate\":\"a\",\"refresh\":\"a\",\"receiver\":\"a\"}");

    assertThat(MessageCodec.decode(QueueName.EVENTS, event))
        .isEqualTo(new Message.OutsideEvents(event));
  }
}
