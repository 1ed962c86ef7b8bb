package io.freshet.app.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Words;
import java.util.List;
import java.util.Optional;

/** A JSON object in a request, whose errors name the field. */
record Body(JsonNode json) {
  Body {
    if (!json.isObject()) {
      throw new FreshetException("The body, and each entry of views, must be a JSON object.");
    }
  }

  static Body of(Request request) {
    return new Body(Json.parse("The body", request.body()));
  }

  /**
   * Refuses a key that resembles a known one, because ignoring it would do something else than was
   * asked. Other unknown keys are ignored.
   */
  Body withKeys(String... known) {
    json.fieldNames()
        .forEachRemaining(
            name -> {
              String suggestion =
                  List.of(known).contains(name) || name.equals("gate") || name.equals("name")
                      ? ""
                      : Words.suggestion(name, List.of(known));
              if (!suggestion.isEmpty()) {
                throw new FreshetException(
                    "There is no field " + Words.quote(name) + " here." + suggestion);
              }
            });
    return this;
  }

  Optional<String> optionalText(String name) {
    return json.hasNonNull(name) ? Optional.of(text(name)) : Optional.empty();
  }

  String text(String name) {
    JsonNode value = json.path(name);
    if (!value.isTextual() || value.asText().isBlank()) {
      throw new FreshetException(name + " is missing or is not text. Send it as a JSON string.");
    }
    return value.asText();
  }

  List<JsonNode> array(String name) {
    if (!json.path(name).isArray()) {
      throw new FreshetException(name + " is missing or is not a list. Send it as a JSON array.");
    }
    return json.path(name).valueStream().toList();
  }
}
