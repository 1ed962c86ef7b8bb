package io.freshet.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A marker file, as a consumer reads it. The sources are by id, and {@code period} is null if it
 * has none.
 */
record Signalled(
    LocalDate date,
    String period,
    int attempt,
    Instant readyAt,
    Instant writtenAt,
    boolean late,
    boolean forced,
    Map<String, Source> sources) {

  /** One source. Only one that was updated has the other parts, and only a file has a path. */
  record Source(String state, String tableId, long version, Instant time, String path) {
    boolean waived() {
      return state.equals("waived");
    }

    /** A table that was replaced in its log can be named by its newer id. */
    boolean names(Step step, List<Step> log) {
      return !waived()
          && log.stream().skip(step.version).anyMatch(any -> tableId.equals(any.tableId))
          && version == step.version
          && step.time.holds(time);
    }
  }

  /** The marker has used up the loads before this instant. */
  Instant usedUntil() {
    return sources.values().stream()
        .flatMap(source -> Stream.ofNullable(source.time))
        .reduce(readyAt, Span::max)
        .plusMillis(1);
  }

  /** Whether the two differ in nothing but when they were written. */
  boolean saysTheSame(Signalled other) {
    return equals(
        new Signalled(
            other.date,
            other.period,
            other.attempt,
            other.readyAt,
            writtenAt,
            other.late,
            other.forced,
            other.sources));
  }

  static Signalled of(JsonNode marker) {
    Map<String, Source> sources = new TreeMap<>();
    for (JsonNode source : marker.path("sources")) {
      String state = source.path("state").asText();
      sources.put(
          source.path("id").asText(),
          new Source(
              state,
              source.path("tableId").asText(),
              source.path("version").asLong(),
              state.equals("updated") ? Instant.parse(source.path("time").asText()) : null,
              source.path("path").asText()));
    }
    return new Signalled(
        LocalDate.parse(marker.path("date").asText()),
        marker.has("period") ? marker.path("period").asText() : null,
        marker.path("attempt").asInt(),
        Instant.parse(marker.path("readyAt").asText()),
        Instant.parse(marker.path("writtenAt").asText()),
        marker.path("late").asBoolean(),
        marker.path("forced").asBoolean(),
        sources);
  }
}
