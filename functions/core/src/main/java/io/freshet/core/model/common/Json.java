package io.freshet.core.model.common;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Parses JSON from other systems, within limits on its size and depth. */
public final class Json {
  private static final int MAX_DEPTH = 64;

  /** As a tree, a text of many small values takes thirty times its size. */
  private static final int MAX_TOKENS = 2_000_000;

  private static final ObjectMapper MAPPER =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** Parses one JSON value. The error starts with {@code what} and repeats none of the text. */
  public static JsonNode parse(String what, String text) {
    try {
      JsonNode value = MAPPER.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
      if (value.isMissingNode()) {
        throw new FreshetException(what + " is empty, and must be JSON.");
      }
      return value;
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new FreshetException(
          at == null
              ? what
                  + " is nested more than "
                  + MAX_DEPTH
                  + " deep, has over 2,000,000 tokens, or has a value that is too long."
              : "%s is not valid JSON at line %s, column %s."
                  .formatted(what, at.getLineNr(), at.getColumnNr()),
          e);
    }
  }

  /** Parses JSON that a sender has put into a string. Any other value is returned as it is. */
  public static JsonNode unquoted(JsonNode value) {
    try {
      return value.isTextual() ? parse("It", value.asText()) : value;
    } catch (FreshetException e) {
      return value;
    }
  }
}
