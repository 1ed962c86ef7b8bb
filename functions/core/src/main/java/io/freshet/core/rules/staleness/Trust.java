package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a table's stored facts can be relied on now.
 *
 * @param problem why they cannot
 * @param unverified whether the problem is only that they could not be checked
 * @param checkedAt when they were last known to hold
 */
public record Trust(
    @Nullable String problem,
    boolean unverified,
    @Nullable Instant checkedAt,
    List<String> warnings) {
  /** For an asset that has no log. */
  static final Trust NO_LOG = new Trust(null, false, null, List.of());

  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final Duration TIME_TO_FINISH_A_COMMIT = Duration.ofMinutes(10);

  static Trust of(TableFacts table, ScanStatus lake, Instant now) {
    TableFacts.Failure failure = table.failure();
    LogFacts log = table.log();
    if (log == null || table.readAt() == null) {
      return new Trust(
          failure == null ? "Its log has not been read yet." : failure.cause(),
          false,
          null,
          List.of());
    }
    Instant checkedAt =
        Times.latest(table.readAt(), failure == null ? lake.checkedAt() : failure.verifiedAt());
    List<String> warnings = logWarnings(log);
    if (failure != null && failure.lasting()) {
      return new Trust(failure.cause(), false, checkedAt, warnings);
    }
    String outage = failure != null ? failure.cause() : lake.problem();
    int missed = lake.missedPasses() + (failure == null ? 0 : failure.missedPasses());
    if (missed >= ScanStatus.PASSES_TO_UNKNOWN || now.isAfter(checkedAt.plus(lake.trustFor()))) {
      String cause =
          requireNonNullElse(outage, "Passes have stopped: check that the timer is running.");
      return new Trust(
          "It was last verified at " + Times.wire(checkedAt) + ". " + cause,
          true,
          checkedAt,
          warnings);
    }
    if (outage != null) {
      warnings.add("The latest check failed, so these are the earlier facts. " + outage);
    }
    String problem = log.unsupported();
    if (log.unfinishedSince() != null) {
      String commit = "Commit " + (log.head().version() + 1) + " is empty or cut off";
      if (now.isBefore(log.unfinishedSince().plus(TIME_TO_FINISH_A_COMMIT))) {
        warnings.add(commit + ", and is taken to be still being written.");
      } else {
        problem =
            commit
                + ", and has been since "
                + Times.wire(log.unfinishedSince())
                + ". Its writer may have died: repair or remove that file.";
      }
    }
    return new Trust(problem, false, checkedAt, warnings);
  }

  Trust warning(List<String> more) {
    return more.isEmpty()
        ? this
        : new Trust(
            problem,
            unverified,
            checkedAt,
            Stream.concat(warnings.stream(), more.stream()).toList());
  }

  private static List<String> logWarnings(LogFacts log) {
    List<String> warnings = new ArrayList<>();
    LogFacts.Gap gap = log.gap();
    if (gap != null && log.kind() == LogFacts.Kind.DELTA_LOG) {
      String versions =
          "There is a gap in its history: versions "
              + gap.from()
              + " to "
              + (gap.until() - 1)
              + " could not be read";
      if (log.hiddenUntil(Commit::isData).isPresent()) {
        warnings.add(
            versions
                + ", so its last data change is known only to be no later than "
                + Times.wire(gap.noLaterThan())
                + ".");
      } else if (gap.from() > 0 && gap.until() > log.head().version() - LogFacts.RECENT) {
        warnings.add(versions + ".");
      }
    }
    log.newest(Trust::isMisdated)
        .ifPresent(
            commit ->
                warnings.add(
                    "Commit "
                        + commit.version()
                        + (commit.statedTime().isBefore(commit.time())
                            ? " is dated before a check that did not find it"
                            : " is dated in the future")
                        + (commit.timeReplaced()
                            ? ", so its file's time is used."
                            : ", so the time of that check is used.")
                        + " Check its writer's clock."));
    return warnings;
  }

  /** A few minutes are corrected without a word, since a slow commit looks the same. */
  private static boolean isMisdated(Commit commit) {
    return commit.writerTime() == null
        ? commit.timeReplaced()
        : Duration.between(commit.writerTime(), commit.time()).abs().compareTo(CLOCK_SKEW) > 0;
  }
}
