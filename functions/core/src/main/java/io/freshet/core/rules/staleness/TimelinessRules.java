package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Expectation;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.lineage.Lineage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one asset against its rule. The worst of its checks stands. */
final class TimelinessRules {
  private final Verdict verdict;
  private final Rule rule;
  private final Facts facts;
  private final Lineage lineage;
  private final DaysData daysData;
  private final Instant now;

  private TimelinessRules(
      Verdict verdict, Rule rule, Facts facts, Lineage lineage, DaysData daysData, Instant now) {
    this.lineage = lineage;
    this.daysData = daysData;
    this.verdict = verdict;
    this.rule = rule;
    this.facts = facts;
    this.now = now;
  }

  static Timing of(Verdict verdict, Facts facts, Lineage lineage, DaysData daysData, Instant now) {
    return new TimelinessRules(
            verdict, Rule.of(verdict.id(), facts.config()), facts, lineage, daysData, now)
        .judge();
  }

  /** For a query, the log of the source that changed last. */
  private @Nullable LogFacts log() {
    if (verdict.trust().problem() != null
        || (verdict.node().follows() == Follows.QUERY && verdict.status() == Status.UNKNOWN)) {
      return null;
    }
    return Stream.concat(lineage.holders(verdict.id()).stream(), Stream.of(verdict.id()))
        .map(facts.tables()::get)
        .filter(Objects::nonNull)
        .map(TableFacts::log)
        .filter(Objects::nonNull)
        .max(
            Comparator.comparing(
                log -> log.newest(Commit::resetsAge).map(Commit::time).orElse(Instant.MIN)))
        .orElse(null);
  }

  private Timing judge() {
    Duration targetLag = verdict.node().isView() ? rule.targetLag() : null;
    boolean ruled = rule.maxAge() != null || targetLag != null || rule.dueBy() != null;
    boolean checked =
        ruled || facts.expectations().containsKey(verdict.id()) || facts.isOnPlatform(verdict.id());
    LogFacts log = checked ? log() : null;
    if (log == null) {
      return ruled
          ? timing(Timeliness.UNKNOWN, "Its rule cannot be checked while its log is unknown.", null)
          : timing(Timeliness.NO_RULE, null, null);
    }
    return Stream.of(
            Stream.ofNullable(rule.dueBy()).map(time -> dueBy(time, log)),
            Stream.ofNullable(targetLag).map(this::targetLag),
            facts.described(verdict.id()).flatMap(asset -> lag(asset.health(), targetLag)).stream(),
            Stream.ofNullable(rule.maxAge()).map(age -> maxAge(age, log)),
            facts.expectations().getOrDefault(verdict.id(), List.of()).stream()
                .flatMap(expected -> atRisk(expected).stream()))
        .flatMap(checks -> checks)
        .min(
            Comparator.comparing(Timing::timeliness)
                .thenComparing(timing -> requireNonNullElse(timing.dueAt(), Instant.MAX)))
        .orElse(timing(Timeliness.NO_RULE, null, null));
  }

  private Timing timing(Timeliness timeliness, @Nullable String reason, @Nullable Instant dueAt) {
    return new Timing(timeliness, reason, dueAt, rule.owner());
  }

  /** A view that is not materialized up to date is slow, and late with or without a rule. */
  private Optional<Timing> lag(Health health, @Nullable Duration limit) {
    if (health.lag() != null) {
      return Optional.of(
          timing(Timeliness.LATE, health.lag().sentences(now), health.lag().since()));
    }
    Instant since = health.behindSince();
    Instant checkedAt = verdict.trust().checkedAt();
    if (since == null || health.halted() != null || limit == null || checkedAt == null) {
      return Optional.empty();
    }
    Instant due = rule.calendar().plusOpenTime(since, limit);
    return Optional.of(
            timing(
                Timeliness.LATE,
                "It has not materialized the rows from "
                    + Times.spoken(since, now)
                    + ", and targetLag is "
                    + Times.spoken(limit)
                    + ". Queries of it still see every row.",
                due))
        .filter(late -> checkedAt.isAfter(due));
  }

  private Timing maxAge(Duration limit, LogFacts log) {
    if (log.commits().isEmpty() && log.gap() == null) {
      return timing(Timeliness.UNKNOWN, "No change of it is on record.", null);
    }
    Optional<Instant> bound = log.hiddenUntil(Commit::resetsAge);
    Instant changed =
        bound
            .or(
                () ->
                    log.newest(Commit::resetsAge)
                        .or(() -> log.commits().stream().filter(Commit::isChange).findFirst())
                        .map(Commit::time))
            .orElse(now);
    Instant due = rule.calendar().plusOpenTime(changed, limit);
    if (now.isAfter(due)) {
      return timing(
          Timeliness.LATE,
          "Its data has not changed since "
              + Times.spoken(changed, now)
              + ", and maxAge is "
              + Times.spoken(limit)
              + ".",
          due);
    }
    return bound.isPresent()
        ? timing(Timeliness.UNKNOWN, "Its last data change has aged out of its log.", null)
        : timing(Timeliness.ON_TIME, null, due);
  }

  private Timing targetLag(Duration limit) {
    Instant since = verdict.staleSince();
    if (since == null) {
      return verdict.status() == Status.UNKNOWN
          ? timing(Timeliness.UNKNOWN, "It is not known whether it is stale.", null)
          : timing(Timeliness.ON_TIME, null, null);
    }
    Instant due = rule.calendar().plusOpenTime(since, limit);
    return now.isAfter(due)
        ? timing(
            Timeliness.LATE,
            "It has been stale since "
                + Times.spoken(since, now)
                + ", and targetLag is "
                + Times.spoken(limit)
                + ".",
            due)
        : timing(Timeliness.ON_TIME, null, due);
  }

  /** It is late from a deadline that it missed until it next lands, through closed days too. */
  private Timing dueBy(LocalTime time, LogFacts log) {
    BusinessCalendar calendar = rule.calendar();
    LocalDate today = calendar.dateAt(now);
    LocalDate date =
        calendar.isOpen(today) && now.isAfter(calendar.occurrence(today, time))
            ? today
            : calendar.previousOpen(today);

    Instant due = calendar.occurrence(date, time);
    boolean didNotExist =
        log.gap() == null
            && log.identity().firstVersion() == 0
            && log.commits().get(0).version() == 0
            && !log.commits().get(0).time().isBefore(calendar.window(date).end());
    DaysData.Answer answer =
        didNotExist ? DaysData.Answer.YES : daysData.of(verdict, calendar.window(date), due);
    if (answer == DaysData.Answer.YES) {
      return timing(Timeliness.ON_TIME, null, null);
    }
    if (verdict.status() == Status.UNKNOWN || answer == DaysData.Answer.UNKNOWN) {
      return timing(
          Timeliness.UNKNOWN, "It is not known whether it landed for " + date + ".", null);
    }
    return timing(
        Timeliness.LATE,
        "It was due by "
            + time
            + " for "
            + date
            + ", and "
            + whatIsMissing(calendar.window(date).start()),
        due);
  }

  private Optional<Timing> atRisk(Expectation expected) {
    if (expected.usualAt() == null
        || expected.atRiskFrom() == null
        || now.isBefore(expected.atRiskFrom())
        || now.isAfter(expected.deadline())
        || daysData.hasLanded(verdict, expected.windowStart(), expected.windowStart())) {
      return Optional.empty();
    }
    return Optional.of(
        timing(
            Timeliness.AT_RISK,
            "It usually lands by "
                + Times.spoken(expected.usualAt(), now)
                + " and has not yet. It is due at "
                + Times.spoken(expected.deadline(), now)
                + ".",
            expected.deadline()));
  }

  private String whatIsMissing(Instant start) {
    if (verdict.node().follows() != Follows.REFRESH) {
      return "has not landed."
          + facts
              .failedLoadOf(verdict.id())
              .filter(time -> !time.isBefore(start))
              .map(time -> " Its load was reported as failed at " + Times.spoken(time, now) + ".")
              .orElse("");
    }
    return verdict.status() == Status.FRESH && !verdict.node().sources().isEmpty()
        ? "nothing under it has landed for that day."
        : "has not been refreshed.";
  }
}
