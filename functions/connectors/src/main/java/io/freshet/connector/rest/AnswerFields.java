package io.freshet.connector.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Reads platforms' answers tolerantly, since they differ slightly from their documentation. */
public final class AnswerFields {
  private AnswerFields() {}

  /** Gives empty text for a field that is absent, null, a list or an object. */
  public static String text(JsonNode object, String field) {
    return object.path(field).asText("");
  }

  /** Kusto writes a boolean as 1, as true or as text. */
  public static boolean flag(JsonNode object, String field) {
    return text(object, field).equals("1") || text(object, field).equalsIgnoreCase("true");
  }

  /** Reads epoch milliseconds or an ISO time, in UTC by default. Kusto's year 1 means no time. */
  public static Optional<Instant> time(JsonNode object, String field) {
    String text = text(object, field);
    try {
      return Optional.of(
              text.matches("\\d{1,15}")
                  ? Instant.ofEpochMilli(Long.parseLong(text))
                  : OffsetDateTime.parse(
                          text.matches(".*(Z|[+-]\\d\\d:\\d\\d)") ? text : text + "Z")
                      .toInstant())
          .filter(time -> time.isAfter(Instant.EPOCH) && time.isBefore(Times.LATEST))
          .map(time -> time.truncatedTo(ChronoUnit.MILLIS));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
