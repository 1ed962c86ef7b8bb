package io.freshet.bench;

import static io.freshet.bench.Report.format;

import io.freshet.bench.PlannedAsset.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The 50 rules of every planned lake. Their patterns go by the last digits of a name, so each
 * covers the same share of a lake of any size. The limits are hours away from the planned ages, so
 * that no verdict turns while it is being checked.
 */
final class PlannedRules {
  /** How long after the day's start a {@code dueBy} is. */
  static final Duration DUE = Duration.ofHours(8);

  /**
   * The names of a kind, or of any kind, whose number leaves this remainder.
   *
   * @param modulus 1, 10 or 100, for a pattern that names no digit, one or two
   */
  private record Match(@Nullable Kind kind, int modulus, int remainder) {
    boolean covers(PlannedAsset asset) {
      return (kind == null || kind == asset.kind) && asset.number % modulus == remainder;
    }

    String pattern() {
      return PlannedAsset.ID_PREFIX
          + (kind == null ? "" : kind.prefix())
          + "*"
          + Integer.toString(modulus + remainder).substring(1);
    }
  }

  private record Rule<T>(Match match, T value) {}

  private static final List<Rule<String>> OWNERS = new ArrayList<>();
  private static final List<Rule<Duration>> MAX_AGES = new ArrayList<>();
  private static final List<Rule<Duration>> TARGET_LAGS = new ArrayList<>();
  private static final List<Rule<Duration>> DUE_BYS = new ArrayList<>();

  static {
    for (int digit = 0; digit < 9; digit++) {
      OWNERS.add(new Rule<>(new Match(null, 10, digit), "team-" + digit));
    }
    for (int digit = 0; digit < 8; digit++) {
      MAX_AGES.add(new Rule<>(new Match(Kind.TABLE, 10, digit), Duration.ofDays(2)));
      TARGET_LAGS.add(
          new Rule<>(new Match(Kind.VIEW, 10, digit), Duration.ofHours(digit < 2 ? 2 : 48)));
    }
    MAX_AGES.add(new Rule<>(new Match(Kind.STREAM, 1, 0), Duration.ofHours(4)));
    for (int i = 0; i < 4; i++) {
      MAX_AGES.add(new Rule<>(new Match(Kind.TABLE, 100, 13 + 23 * i), Duration.ofHours(4)));
    }
    for (int i = 0; i < 14; i++) {
      DUE_BYS.add(new Rule<>(new Match(null, 100, 7 * i), DUE));
    }
    for (int i = 0; i < 6; i++) {
      OWNERS.add(new Rule<>(new Match(Kind.VIEW, 100, 17 * i), "analysts-" + i));
    }
  }

  private PlannedRules() {}

  static String yaml(LakePlan plan) {
    Function<Duration, String> hours = limit -> limit.toHours() + "h";
    return Stream.of(
            lines(OWNERS, "owner", owner -> owner),
            lines(MAX_AGES, "maxAge", hours),
            lines(TARGET_LAGS, "targetLag", hours),
            lines(DUE_BYS, "dueBy", plan::timeOfDay))
        .collect(Collectors.joining("", "rules:\n", ""));
  }

  private static <T> String lines(List<Rule<T>> rules, String key, Function<T, String> text) {
    return rules.stream()
        .map(
            rule ->
                format(
                    "  - {match: '%s', %s: '%s'}%n",
                    rule.match.pattern(), key, text.apply(rule.value)))
        .collect(Collectors.joining());
  }

  static @Nullable String owner(PlannedAsset asset) {
    return lastMatch(OWNERS, asset);
  }

  static @Nullable Duration maxAge(PlannedAsset asset) {
    return lastMatch(MAX_AGES, asset);
  }

  static @Nullable Duration targetLag(PlannedAsset asset) {
    return lastMatch(TARGET_LAGS, asset);
  }

  static boolean isDue(PlannedAsset asset) {
    return lastMatch(DUE_BYS, asset) != null;
  }

  private static <T> @Nullable T lastMatch(List<Rule<T>> rules, PlannedAsset asset) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      if (rules.get(i).match.covers(asset)) {
        return rules.get(i).value;
      }
    }
    return null;
  }
}
