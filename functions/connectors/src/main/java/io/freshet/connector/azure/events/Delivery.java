package io.freshet.connector.azure.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.fabric.JobRuns;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.event.JobEvent;
import io.freshet.core.model.event.StorageEvent;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** One event or a batch, as Event Grid, an eventstream or a flow delivers it. */
public final class Delivery {
  /** Event Grid's own limit for a batch. */
  private static final int MAX_EVENTS = 5_000;

  private static final String VALIDATION = "Microsoft.EventGrid.SubscriptionValidationEvent";

  private final List<JsonNode> events;

  private Delivery(List<JsonNode> events) {
    this.events = events;
  }

  /** Refuses only what is not events at all. One odd entry in a batch does not stop the others. */
  public static Delivery of(JsonNode body) {
    if (!body.isContainerNode()) {
      throw new FreshetException("Events must be a JSON object, or an array of them.");
    }
    List<JsonNode> events = body.isArray() ? body.valueStream().toList() : List.of(body);
    if (events.size() > MAX_EVENTS) {
      throw new FreshetException(
          "The batch has "
              + events.size()
              + " events, and the limit is "
              + MAX_EVENTS
              + ". Send smaller batches.");
    }
    if (!events.isEmpty() && events.stream().allMatch(event -> EventReader.type(event).isEmpty())) {
      throw new FreshetException(
          "This is not an event: it has neither eventType (Event Grid) nor type (CloudEvents)."
              + " Forward the whole event.");
    }
    return new Delivery(events);
  }

  /** Reads a queue message, which Event Grid may or may not have encoded as base64. */
  public static JsonNode decode(String message) {
    String text = message.strip();
    if (!text.startsWith("{") && !text.startsWith("[") && !text.startsWith("\uFEFF")) {
      try {
        text = new String(Base64.getDecoder().decode(text.replaceAll("\\s", "")), UTF_8);
      } catch (IllegalArgumentException e) {
        throw new FreshetException("The message is neither JSON nor base64.", e);
      }
    }
    return Json.parse("The message", text);
  }

  /** The code to echo, if this is Event Grid's subscription handshake. */
  public Optional<String> validationCode() {
    return events.stream()
        .filter(event -> EventReader.type(event).equalsIgnoreCase(VALIDATION))
        .findFirst()
        .map(
            event -> {
              JsonNode code = event.path("data").path("validationCode");
              if (!code.isTextual()) {
                throw new FreshetException("The validation event has no data.validationCode.");
              }
              return code.asText();
            });
  }

  /** For each event, the changes that it reports. Most events report none that matter. */
  public List<List<StorageEvent>> changes() {
    return events.stream().map(EventReader::changes).toList();
  }

  /** The Fabric jobs that the events say have ended. */
  public List<JobEvent> jobs() {
    return events.stream()
        .flatMap(
            event -> JobRuns.announced(EventReader.type(event), EventReader.data(event)).stream())
        .toList();
  }
}
