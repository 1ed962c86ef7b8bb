package io.freshet.connector.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.FileChanges;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of a commit's files can hold rows of one date, where no single partition value says
 * so.
 */
final class DateSearch {
  private static final Pattern DATE = Pattern.compile("(\\d{4})-?(\\d\\d)-?(\\d\\d)([ T].*)?");
  private static final Pattern HAS_OFFSET = Pattern.compile("T.*(Z|[+-]\\d\\d:\\d\\d)");
  private static final Pattern UTC_MIDNIGHT = Pattern.compile(".*T[0:.]+(Z|\\+00:00)");
  private static final int LONGEST_VALUE = 40;

  /**
   * A maximum that is further ahead is a stand-in, such as 9999-12-31, and would take in every
   * date.
   */
  private static final int MOST_DAYS_AHEAD = 31;

  private final DayPartition wanted;
  private final NavigableSet<String> ends = new TreeSet<>();
  private boolean proven;
  private boolean pure = true;

  DateSearch(DayPartition wanted) {
    this.wanted = wanted;
  }

  boolean needsStatistics() {
    return wanted.kind() == DayPartition.Kind.RANGE;
  }

  /**
   * The partition values to count a file under: the date that is searched for, or none. It takes
   * the statistics as the log has them.
   */
  Map<String, String> datesOf(Map<String, String> partition, @Nullable String statistics) {
    return (needsStatistics() ? inRange(statistics) : inParts(partition))
        ? Map.of(wanted.column(), wanted.date().toString())
        : Map.of();
  }

  FileChanges.Searched result() {
    return new FileChanges.Searched(
        ends.isEmpty() ? "" : ends.first(), ends.isEmpty() ? "" : ends.last(), proven, pure);
  }

  private boolean inParts(Map<String, String> partition) {
    List<String> values =
        wanted.columns().stream().map(column -> partition.getOrDefault(column, "")).toList();
    List<Integer> parts =
        List.of(
            wanted.date().getYear(), wanted.date().getMonthValue(), wanted.date().getDayOfMonth());
    note(String.join("/", values));
    boolean matches =
        IntStream.range(0, parts.size()).allMatch(i -> values.get(i).matches("0*" + parts.get(i)));
    proven |= matches;
    return matches;
  }

  private boolean inRange(@Nullable String statistics) {
    JsonNode all;
    try {
      all = Json.parse("Its statistics", requireNonNullElse(statistics, "{}"));
    } catch (FreshetException e) {
      // Statistics are optional, so bad ones only show nothing.
      return false;
    }
    String least = all.path("minValues").path(wanted.column()).asText("");
    String most = all.path("maxValues").path(wanted.column()).asText("");
    Stream.of(least, most).filter(text -> !text.isEmpty()).forEach(this::note);
    // As in a partition value, UTC midnight is how a date is written as a timestamp. One end alone
    // can be there by chance.
    ZoneId zone =
        Stream.of(least, most).allMatch(UTC_MIDNIGHT.asMatchPredicate())
            ? ZoneOffset.UTC
            : wanted.zone();
    LocalDate date = wanted.date();
    Optional<LocalDate> first = dateOf(least, zone);
    Optional<LocalDate> last = dateOf(most, zone);
    boolean atAnEnd = first.equals(Optional.of(date)) || last.equals(Optional.of(date));
    boolean matches =
        atAnEnd
            || (first.filter(date::isAfter).isPresent()
                && last.filter(date::isBefore)
                    .filter(date.plusDays(MOST_DAYS_AHEAD)::isAfter)
                    .isPresent());
    proven |= atAnEnd;
    pure &= !matches || first.equals(last);
    return matches;
  }

  private void note(String value) {
    ends.add(Words.cut(value, LONGEST_VALUE));
    if (ends.size() > 2) {
      ends.remove(requireNonNull(ends.higher(ends.first())));
    }
  }

  private static Optional<LocalDate> dateOf(String text, ZoneId zone) {
    Matcher parts = DATE.matcher(text);
    try {
      return !parts.matches()
          ? Optional.empty()
          : Optional.of(
              parts.group(4) != null && HAS_OFFSET.matcher(parts.group(4)).matches()
                  ? OffsetDateTime.parse(text).atZoneSameInstant(zone).toLocalDate()
                  : LocalDate.parse(parts.group(1) + "-" + parts.group(2) + "-" + parts.group(3)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
