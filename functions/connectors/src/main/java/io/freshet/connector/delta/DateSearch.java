package io.freshet.connector.delta;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.facts.DayPartition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells whether a data file can hold rows of one date, where no single partition value says so. */
record DateSearch(DayPartition wanted) {
  private static final Pattern DATE = Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)([ T].*)?");
  private static final Pattern HAS_OFFSET = Pattern.compile("T.*(Z|[+-]\\d\\d:\\d\\d)");

  boolean needsStatistics() {
    return wanted.kind() == DayPartition.Kind.RANGE;
  }

  /** Takes the file's partition values, and its statistics as the log has them. */
  boolean matches(Map<String, String> partition, @Nullable String statistics) {
    LocalDate date = wanted.date();
    if (!needsStatistics()) {
      List<Integer> parts = List.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
      return IntStream.range(0, parts.size())
          .allMatch(
              i ->
                  partition.getOrDefault(wanted.columns().get(i), "").matches("0*" + parts.get(i)));
    }
    try {
      JsonNode all = Json.parse("Its statistics", requireNonNullElse(statistics, "{}"));
      return dateOf(all.path("minValues")).filter(least -> !least.isAfter(date)).isPresent()
          && dateOf(all.path("maxValues")).filter(most -> !most.isBefore(date)).isPresent();
    } catch (FreshetException | DateTimeException e) {
      // Statistics are optional, so bad ones only show nothing.
      return false;
    }
  }

  /** As in a partition value, UTC midnight is how a date is written as a timestamp. */
  private Optional<LocalDate> dateOf(JsonNode values) {
    String text = values.path(wanted.column()).asText();
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    if (parts.group(4) == null || !HAS_OFFSET.matcher(parts.group(4)).matches()) {
      return Optional.of(
          LocalDate.parse(parts.group(1) + "-" + parts.group(2) + "-" + parts.group(3)));
    }
    Instant time = OffsetDateTime.parse(text).toInstant();
    return Optional.of(
        LocalDate.ofInstant(
            time, time.equals(time.truncatedTo(ChronoUnit.DAYS)) ? ZoneOffset.UTC : wanted.zone()));
  }
}
