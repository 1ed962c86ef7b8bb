package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The sentences that say why a table's stored facts cannot be relied on, or not in full. */
final class TrustWording {
  static final String UNREAD = "Its log has not been read yet.";

  private TrustWording() {}

  static String unverified(Instant checkedAt, @Nullable String outage) {
    String cause =
        requireNonNullElse(outage, "Passes have stopped: check that the timer is running.");
    return "It was last verified at " + Times.wire(checkedAt) + ". " + cause;
  }

  static String earlierFacts(String outage) {
    return "The latest check failed, so these are the earlier facts. " + outage;
  }

  static String beingWritten(long version) {
    return "Commit " + version + " is empty or cut off, and is taken to be still being written.";
  }

  static String abandoned(long version, Instant since) {
    return "Commit %s is empty or cut off, and has been since %s."
            .formatted(version, Times.wire(since))
        + " Its writer may have died: repair or remove that file.";
  }

  static String gap(LogFacts.Gap gap, boolean hidesLastChange) {
    String bound = ", so its last data change is known only to be no later than ";
    return "There is a gap in its history: versions %s to %s could not be read%s."
        .formatted(
            gap.from(),
            gap.until() - 1,
            hidesLastChange ? bound + Times.wire(gap.noLaterThan()) : "");
  }

  static String misdated(Commit commit) {
    boolean early = commit.statedTime().isBefore(commit.time());
    String dated = early ? "before a check that did not find it" : "in the future";
    String used = commit.timeReplaced() ? "its file's time" : "the time of that check";
    return "Commit %s is dated %s, so %s is used. Check its writer's clock."
        .formatted(commit.version(), dated, used);
  }
}
