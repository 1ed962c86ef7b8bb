package io.freshet.core.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A request to evaluate a gate, as it travels on the queue.
 *
 * @param due set on a delayed check, to the moment that it is for
 */
public record GateCheck(String gate, @Nullable Instant due) {
  public String message() {
    return new Fields().text("gate", gate).time("due", due).toString();
  }

  public static GateCheck parse(String message) {
    JsonNode json = Json.parse("The message", message);
    if (!json.path("gate").isTextual()) {
      throw new FreshetException("The message names no gate.");
    }
    return new GateCheck(
        json.path("gate").asText(),
        json.has("due") ? Times.parse("due", json.path("due").asText()) : null);
  }
}
