package io.freshet.core.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import java.time.Duration;
import java.util.OptionalLong;

/** The JSON of each queue message. A queue outlives an upgrade, so these formats never change. */
public final class MessageCodec {
  private static final String HINT = "freshetHint";
  private static final String BATCH = "freshetBatch";
  private static final String PLATFORM = "freshetPlatform";

  private static final String PASS_END = "freshetPassEnd";
  private static final String PASS_REST = "freshetPassRest";
  private static final String ANNOUNCE = "announce";

  /** On the wire, a hint about a folder has this for its version. */
  private static final long FOLDER = -1;

  private MessageCodec() {}

  public static String encode(Message message) {
    Fields json = new Fields();
    if (message instanceof Hint hint) {
      json.object(
          HINT,
          new Fields()
              .text("lake", hint.lake())
              .text("path", hint.path())
              .number("version", hint.version().orElse(FOLDER)));
    } else if (message instanceof Message.ScanBatch batch) {
      json.text(BATCH, batch.key()).text("lake", batch.lake());
    } else if (message instanceof Message.PlatformPoll poll) {
      Duration interval = poll.passInterval();
      json.text(PLATFORM, poll.name())
          .number("intervalSeconds", interval == null ? null : interval.toSeconds());
    } else if (message instanceof Message.PassEnd end) {
      json.time(PASS_END, end.start()).number("intervalSeconds", end.interval().toSeconds());
    } else if (message instanceof Message.PassRest rest) {
      json.time(PASS_REST, rest.until());
    } else if (message instanceof Message.Announcement) {
      json.flag(ANNOUNCE, true);
    } else if (message instanceof Message.GateCheck check) {
      json.text("gate", check.gate()).time("due", check.due());
    } else if (message instanceof Message.RefreshStep step) {
      json.text("refresh", step.gate());
    } else if (message instanceof Message.Notification notification) {
      json.text("receiver", notification.receiver());
    } else {
      return ((Message.OutsideEvents) message).body().toString();
    }
    return json.toString();
  }

  /**
   * Reads only the kinds that travel on this queue, so that an outside event with a field named
   * {@code gate} is not taken for a gate check.
   */
  public static Message decode(QueueName queue, JsonNode json) {
    return switch (queue) {
      case EVENTS -> fromEvents(json);
      case GATES -> gateCheck(json);
      case NOTIFY -> fromNotify(json);
    };
  }

  private static Message fromNotify(JsonNode json) {
    if (json.has(ANNOUNCE)) {
      return new Message.Announcement();
    }
    return json.path("refresh").isTextual()
        ? new Message.RefreshStep(json.path("refresh").asText())
        : new Message.Notification(json.path("receiver").asText());
  }

  private static Message fromEvents(JsonNode json) {
    JsonNode hint = json.path(HINT);
    if (hint.isObject()) {
      long version = hint.path("version").asLong(FOLDER);
      return new Hint(
          hint.path("lake").asText(),
          hint.path("path").asText(),
          version < 0 ? OptionalLong.empty() : OptionalLong.of(version));
    } else if (json.has(PLATFORM)) {
      JsonNode seconds = json.path("intervalSeconds");
      return new Message.PlatformPoll(
          json.path(PLATFORM).asText(),
          seconds.isInt() ? Duration.ofSeconds(seconds.asInt()) : null);
    } else if (json.path(BATCH).isTextual()) {
      return new Message.ScanBatch(json.path("lake").asText(), json.path(BATCH).asText());
    } else if (json.has(PASS_END)) {
      return new Message.PassEnd(
          Times.parse(PASS_END, json.path(PASS_END).asText()),
          Duration.ofSeconds(json.path("intervalSeconds").asInt()));
    } else if (json.has(PASS_REST)) {
      return new Message.PassRest(Times.parse(PASS_REST, json.path(PASS_REST).asText()));
    }
    return new Message.OutsideEvents(json);
  }

  private static Message gateCheck(JsonNode json) {
    if (!json.path("gate").isTextual()) {
      throw new FreshetException("The message names no gate.");
    }
    return new Message.GateCheck(
        json.path("gate").asText(),
        json.has("due") ? Times.parse("due", json.path("due").asText()) : null);
  }
}
