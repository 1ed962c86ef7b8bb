package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Window;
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
import io.freshet.core.rules.staleness.DueByEvidence.Answer;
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
record TimelinessRules(
    Verdict verdict, Rule rule, Facts facts, Lineage lineage, DueByEvidence evidence, Now now) {

  /** The log that dates the asset. For a plain view it is that of the source that changed last. */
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

  Timing judge() {
    Duration targetLag = verdict.node().isView() ? rule.targetLag() : null;
    boolean ruled = rule.maxAge() != null || targetLag != null || rule.dueBy() != null;
    boolean checked =
        ruled
            || facts.expectations().containsKey(verdict.id())
            || facts.described(verdict.id()).isPresent();
    LogFacts log = checked ? log() : null;
    if (log == null) {
      return ruled ? unknown(TimelinessWording.LOG_UNKNOWN) : noRule();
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
        .orElse(noRule());
  }

  /** A platform's view that is behind is slow to query, which makes it late even with no rule. */
  private Optional<Timing> lag(Health health, @Nullable Duration limit) {
    if (health.lag() != null) {
      return Optional.of(late(health.lag().sentences(now.forWording()), health.lag().since()));
    }
    Instant since = health.behindSince();
    Instant checkedAt = verdict.trust().checkedAt();
    if (since == null || health.halted() != null || limit == null || checkedAt == null) {
      return Optional.empty();
    }
    Instant due = rule.calendar().plusOpenTime(since, limit);
    return checkedAt.isAfter(due)
        ? Optional.of(late(say().notMaterialized(since, limit), due))
        : Optional.empty();
  }

  private Timing maxAge(Duration limit, LogFacts log) {
    if (log.commits().isEmpty() && log.gap() == null) {
      return unknown(TimelinessWording.NO_CHANGE);
    }
    Optional<Instant> bound = log.hiddenUntil(Commit::resetsAge);
    // A table that has never had rows is as old as its creation.
    Optional<Commit> last =
        log.newest(Commit::resetsAge)
            .or(() -> log.commits().stream().filter(Commit::isChange).findFirst());
    Instant changed = bound.or(() -> last.map(Commit::time)).orElseGet(now::exactly);
    Instant due = rule.calendar().plusOpenTime(changed, limit);
    if (now.isAfter(due)) {
      return late(say().tooOld(changed, limit), due);
    }
    return bound.isPresent() ? unknown(TimelinessWording.CHANGE_AGED_OUT) : onTime(due);
  }

  private Timing targetLag(Duration limit) {
    Instant since = verdict.staleSince();
    if (since == null) {
      return verdict.status() == Status.UNKNOWN
          ? unknown(TimelinessWording.STATUS_UNKNOWN)
          : onTime(null);
    }
    Instant due = rule.calendar().plusOpenTime(since, limit);
    if (now.isAfter(due)) {
      return late(
          say().staleTooLong(since, requireNonNull(verdict.oldestChange()).isOnlyABound(), limit),
          due);
    }
    Instant earliest =
        Times.latest(Instant.EPOCH, requireNonNull(verdict.oldestChange()).earliest());
    Instant soonest = rule.calendar().plusOpenTime(earliest, limit);
    return now.isAfter(soonest) ? unknown(TimelinessWording.LAG_UNKNOWN) : onTime(soonest);
  }

  /** It is late from a deadline that it missed until it next lands, through closed days too. */
  private Timing dueBy(LocalTime time, LogFacts log) {
    BusinessCalendar calendar = rule.calendar();
    LocalDate today = now.dateIn(calendar);
    LocalDate date =
        calendar.isOpen(today) && now.isAfter(calendar.occurrence(today, time))
            ? today
            : calendar.previousOpen(today);
    Instant due = calendar.occurrence(date, time);
    Window window = calendar.window(date);
    boolean didNotExist =
        log.gap() == null
            && log.identity().firstVersion() == 0
            && log.commits().get(0).version() == 0
            && !log.commits().get(0).time().isBefore(window.end());
    Answer answer = didNotExist ? Answer.YES : evidence.hasDaysData(verdict, window, due);
    if (answer == Answer.YES) {
      return onTime(null);
    }
    if (verdict.status() == Status.UNKNOWN || answer == Answer.UNKNOWN) {
      return unknown(say().landingUnknown(date));
    }
    Optional<Instant> failedLoad =
        facts.failedLoadOf(verdict.id()).filter(at -> !at.isBefore(window.start()));
    return late(say().missed(verdict, time, date, failedLoad), due);
  }

  private Optional<Timing> atRisk(Expectation expected) {
    if (expected.usualAt() == null
        || expected.atRiskFrom() == null
        || now.isBefore(expected.atRiskFrom())
        || now.isAfter(expected.deadline())
        || evidence.hasLanded(verdict.id(), expected.windowStart(), expected.windowStart())) {
      return Optional.empty();
    }
    String reason = say().atRisk(expected.usualAt(), expected.deadline());
    return Optional.of(new Timing(Timeliness.AT_RISK, reason, expected.deadline(), rule.owner()));
  }

  private Timing late(String reason, Instant dueAt) {
    return new Timing(Timeliness.LATE, reason, dueAt, rule.owner());
  }

  private Timing onTime(@Nullable Instant dueAt) {
    return new Timing(Timeliness.ON_TIME, null, dueAt, rule.owner());
  }

  private Timing unknown(String reason) {
    return new Timing(Timeliness.UNKNOWN, reason, null, rule.owner());
  }

  private Timing noRule() {
    return new Timing(Timeliness.NO_RULE, null, null, rule.owner());
  }

  private TimelinessWording say() {
    return new TimelinessWording(now.forWording());
  }
}
