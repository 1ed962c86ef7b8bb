package io.freshet.core.rules.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.alert.ChangeType;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.alert.LatestEntries;
import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Signal;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Arrivals;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares how things stand with what the feed last said, and lists the differences. */
public final class ChangeDetector {
  private static final int MISSING_NAMED = 200;
  private static final Duration SETTLED_AFTER = Duration.ofDays(1);
  private static final Set<ChangeType> NORMAL =
      EnumSet.of(
          ChangeType.ASSET_FRESH,
          ChangeType.ASSET_REMOVED,
          ChangeType.ASSET_ON_TIME,
          ChangeType.ASSET_NO_LONGER_AT_RISK,
          ChangeType.GATE_RELEASED,
          ChangeType.INCIDENT_RESOLVED);

  private final LatestEntries latest;
  private final Assessment assessment;
  private final List<Entry> entries = new ArrayList<>();

  private ChangeDetector(LatestEntries latest, Assessment assessment) {
    this.latest = latest;
    this.assessment = assessment;
  }

  /** Takes each gate's status on its live dates, oldest first. Shadow gates are kept out. */
  public static List<Entry> since(
      LatestEntries latest, Assessment assessment, List<GateStatus> gates) {
    ChangeDetector news = new ChangeDetector(latest, assessment);
    assessment.verdicts().values().forEach(news::asset);
    news.removedAssets();
    gates.stream().filter(status -> !status.gate().shadow()).forEach(news::gate);
    news.incidents(new IncidentRules(assessment, gates));
    return news.entries;
  }

  /** Whether forgetting an entry changes nothing that {@link #since} would say. */
  public static boolean isSettled(Entry entry, Config config, Instant now) {
    Entry.Day day = entry.day();
    boolean dayIsOver =
        day != null
            && entry.type() != ChangeType.GATE_HELD
            && config
                .gate(entry.about())
                .filter(gate -> !day.date().isBefore(gate.liveDates(now).get(0).minusDays(7)))
                .isEmpty();
    return entry.time().isBefore(now.minus(SETTLED_AFTER))
        && (dayIsOver || NORMAL.contains(entry.type()));
  }

  /** The incidents that are not resolved. */
  public static Stream<Incident> openIncidents(LatestEntries latest) {
    return latest.bySubject().values().stream()
        .map(Entry::incident)
        .filter(incident -> incident != null && incident.resolvedAt() == null)
        .map(Objects::requireNonNull);
  }

  /** What to append when a person takes an incident on. Doing so again says nothing new. */
  public static List<Entry> acknowledgement(Incident incident, String note, Instant now) {
    return incident.acknowledgedAt() != null
        ? List.of()
        : List.of(
            Entry.of(ChangeType.INCIDENT_ACKNOWLEDGED, incident.acknowledged(note, now), now));
  }

  /** A subject that nothing has been said about is normal, so a healthy lake makes no entries. */
  private boolean isNews(String subject, ChangeType type) {
    Entry last = latest.bySubject().get(subject);
    return (last == null || NORMAL.contains(last.type()))
        ? !NORMAL.contains(type)
        : last.type() != type;
  }

  private void asset(Verdict verdict) {
    ChangeType status =
        switch (verdict.status()) {
          case STALE -> ChangeType.ASSET_STALE;
          case UNKNOWN -> ChangeType.ASSET_UNKNOWN;
          case FRESH -> ChangeType.ASSET_FRESH;
        };
    asset(verdict, "status", status, Words.wire(verdict.status()), verdict.reason());
    Timeliness timeliness = verdict.timing().timeliness();
    String why = requireNonNullElse(verdict.timing().reason(), verdict.reason());
    if (verdict.isSurelyLate()) {
      asset(verdict, "late", ChangeType.ASSET_LATE, "late", why);
    } else if (timeliness != Timeliness.LATE && timeliness != Timeliness.UNKNOWN) {
      asset(verdict, "late", ChangeType.ASSET_ON_TIME, "on time", why);
    }
    if (timeliness == Timeliness.AT_RISK) {
      asset(verdict, "risk", ChangeType.ASSET_AT_RISK, "at risk", why);
    } else if (hasLandedSinceRisk(verdict.id())) {
      asset(verdict, "risk", ChangeType.ASSET_NO_LONGER_AT_RISK, "no longer at risk", why);
    }
  }

  /** A source that goes from at risk to late has not recovered. */
  private boolean hasLandedSinceRisk(String id) {
    Entry risk = latest.bySubject().get("risk:" + id);
    return risk != null
        && new Arrivals(assessment.facts(), assessment.lineage())
            .hasLandedSince(
                id,
                risk.time().minus(assessment.facts().scanStatusOf(AssetIds.lake(id)).trustFor()));
  }

  private void asset(Verdict verdict, String aspect, ChangeType type, String word, String reason) {
    String subject = aspect + ":" + verdict.id();
    if (isNews(subject, type)) {
      entries.add(
          new Entry(
              type,
              subject,
              assessment.asOf(),
              verdict.id(),
              verdict.id() + " is " + word,
              reason,
              verdict.timing().owner(),
              null,
              null));
    }
  }

  private void removedAssets() {
    for (Entry last : latest.bySubject().values()) {
      if (last.day() == null
          && last.incident() == null
          && !NORMAL.contains(last.type())
          && !assessment.verdicts().containsKey(last.about())) {
        entries.add(
            new Entry(
                ChangeType.ASSET_REMOVED,
                last.subject(),
                assessment.asOf(),
                last.about(),
                last.about() + " is gone",
                "It was dropped, or left the config.",
                last.owner(),
                null,
                null));
      }
    }
  }

  /** A day's milestones are each said once, in the order in which they can happen. */
  private void gate(GateStatus status) {
    String date = status.date().toString();
    GateDay day = status.marker().isPresent() ? status.day() : null;
    if (status.isToday()) {
      Optional<GateRecord.Action> hold = status.record().hold();
      gate(
          status,
          "hold",
          hold.isPresent() ? ChangeType.GATE_HELD : ChangeType.GATE_RELEASED,
          hold.isPresent() ? "is held" : "is released",
          hold.map(GateRecord.Action::reason).orElseGet(status::reason));
    }
    if (day == null && !status.decision().window().end().isAfter(status.record().firstSeen())) {
      return;
    }
    if (status.isSurelyLate()) {
      gate(status, date + ":late", ChangeType.GATE_LATE, "is late for " + date, status.reason());
    }
    if (status.state() == GateStatus.State.MISSED) {
      gate(status, date + ":missed", ChangeType.GATE_MISSED, "missed " + date, status.reason());
    }
    if (day != null) {
      gate(status, date + ":ready", ChangeType.GATE_READY, "is open for " + date, status.reason());
      day.signals().stream()
          .skip(1)
          .filter(Signal::isPublished)
          .forEach(
              signal ->
                  gate(
                      status,
                      date + ":attempt:" + signal.attempt(),
                      ChangeType.GATE_RESIGNALLED,
                      "signalled again for " + date,
                      requireNonNull(signal.reason())));
      day.lateArrivals()
          .forEach(
              source ->
                  gate(
                      status,
                      date + ":data:" + source.id(),
                      ChangeType.GATE_LATE_DATA,
                      "got more data for " + date,
                      source.id()
                          + " was loaded again after the marker (version "
                          + source.version()
                          + ")."));
    }
    if (day != null && status.state() == GateStatus.State.CONFIRMED) {
      gate(
          status,
          date + ":confirmed" + (day.withdrawals() == 0 ? "" : ":" + day.withdrawals()),
          ChangeType.GATE_CONFIRMED,
          "is confirmed for " + date,
          status.reason());
    }
  }

  private void gate(GateStatus status, String aspect, ChangeType type, String what, String reason) {
    GateConfig gate = status.gate();
    String subject = "gate:" + gate.name().toLowerCase(Locale.ROOT) + ":" + aspect;
    if (isNews(subject, type)) {
      Entry.Day day =
          new Entry.Day(
              status.date(),
              status.isLate(),
              status.missing().stream().limit(MISSING_NAMED).toList());
      entries.add(
          new Entry(
              type,
              subject,
              assessment.asOf(),
              gate.name(),
              "The gate " + gate.name() + " " + what,
              reason,
              gate.owner(),
              day,
              null));
    }
  }

  private void incidents(IncidentRules diagnosis) {
    Instant now = assessment.asOf();
    Map<String, Problem> unannounced = new TreeMap<>(diagnosis.problems());
    openIncidents(latest)
        .forEach(
            incident -> {
              unannounced.remove(incident.problem().key());
              if (diagnosis.isOver(incident.problem())) {
                entries.add(Entry.of(ChangeType.INCIDENT_RESOLVED, incident.resolved(now), now));
              }
            });
    unannounced
        .values()
        .forEach(
            problem ->
                entries.add(
                    Entry.of(
                        ChangeType.INCIDENT_OPENED,
                        Incident.open(problem, now, latest.head()),
                        now)));
  }
}
