package io.freshet.app.api.body;

import io.freshet.core.model.common.Fields;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.model.gate.Signal;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.gate.DaySummary;
import io.freshet.core.rules.gate.GateDecision;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.SourceDay;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

public final class GateBodies {
  private GateBodies() {}

  public static Fields gates(List<GateStatus> gates, Instant asOf) {
    return new Fields().time("asOf", asOf).objects("gates", gates, GateBodies::gate);
  }

  public static Fields gate(GateStatus status) {
    GateDecision decision = status.decision();
    Marker marker = status.marker().orElse(null);
    GateDay day = marker == null ? null : status.day();
    Fields fields =
        state(status, true)
            .texts("missing", status.missing())
            .text("reason", status.reason())
            .time("windowStart", decision.window().start())
            .time("windowEnd", decision.window().end())
            .time("deadline", status.deadline().orElse(null))
            .time("opensAt", status.state() == GateStatus.State.WAITING ? decision.opensAt() : null)
            .flag("shadow", status.gate().shadow())
            .flag("forced", marker != null && marker.forcedBecause() != null)
            .text("owner", status.gate().owner())
            .texts("views", status.resolved().views())
            .texts("viewsBehind", status.viewsBehind())
            .word("require", status.gate().require())
            .text("timeZone", status.gate().calendar().zoneName());
    if (status.isCurrent()) {
      status
          .record()
          .hold()
          .ifPresent(hold -> fields.time("heldSince", hold.at()).text("holdReason", hold.reason()));
    }
    if (day == null) {
      boolean isClosed = status.state() == GateStatus.State.CLOSED;
      fields
          .objects("sources", decision.sources(), source -> source(decision, source, isClosed))
          .objects("signals", List.<Signal>of(), GateBodies::signal)
          .objects("lateArrivals", List.<Marker.Source>of(), Marker.Source::fields);
    } else {
      fields
          .text("marker", day.isShadow() ? null : place(day.signals().get(0)))
          .time("markerAt", day.publishedAt())
          .flag("markerLate", DaySummary.of(status).late())
          .time("confirmedAt", status.confirmation().confirmedAt())
          .objects("sources", day.signalledSources(), Marker.Source::fields)
          .objects(
              "signals",
              day.signals().stream().filter(Signal::isPublished).toList(),
              GateBodies::signal)
          .objects("lateArrivals", day.lateArrivals(), Marker.Source::fields);
    }
    Optional.ofNullable(status.refresh())
        .ifPresent(progress -> fields.object("refresh", refresh(progress)));
    // A hold from an earlier date is listed too, if it still applied when this window began.
    GateRecord.Action hold = status.record().holdAt(decision.window().start()).orElse(null);
    List<GateRecord.Action> actions =
        status.record().actions().stream()
            .filter(action -> action.period().equals(status.period()) || action.equals(hold))
            .toList();
    return fields
        .objects(
            "history",
            actions,
            action ->
                new Fields()
                    .word("action", action.control())
                    .text("reason", action.reason())
                    .time("time", action.at()))
        .texts(
            "warnings",
            Stream.of(
                    status.configProblems().stream(),
                    status.warnings().stream(),
                    status.publishProblem().stream())
                .flatMap(texts -> texts)
                .toList());
  }

  public static Fields days(GateConfig gate, List<DaySummary> days) {
    return new Fields()
        .text("name", gate.name())
        .text("timeZone", gate.calendar().zoneName())
        .objects(
            "days",
            days,
            day ->
                new Fields()
                    .text("date", day.window().date().toString())
                    .text("period", day.window().period().id())
                    .word("state", day.state())
                    .flag("late", day.late())
                    .time("readyAt", day.readyAt())
                    .time("markerAt", day.markerAt())
                    .flag("forced", day.forced())
                    .flag("held", day.held())
                    .flag("counted", day.counts())
                    .time("windowStart", day.window().start())
                    .time("windowEnd", day.window().end())
                    .time("deadline", day.deadline()))
        .number("daysCounted", days.stream().filter(DaySummary::counts).count())
        .number("daysOnTime", days.stream().filter(DaySummary::isOnTime).count());
  }

  /** Gives only the gate's state. It names no asset, since a signed link shows it without a key. */
  public static Fields state(GateStatus status) {
    return state(status, !status.period().isWholeDay());
  }

  private static Fields state(GateStatus status, boolean namesPeriod) {
    return new Fields()
        .text("name", status.gate().name())
        .text("date", status.date().toString())
        .text("period", namesPeriod ? status.period().id() : null)
        .word("state", status.state())
        .flag("late", status.isLate())
        .time("readyAt", status.marker().map(Marker::readyAt).orElse(null));
  }

  private static Fields source(GateDecision decision, SourceDay source, boolean isClosed) {
    SourceState state = decision.stateOf(source);
    if (isClosed
        && (state == SourceState.AWAITED || state == SourceState.WAIVED)
        && source.isDue()) {
      // A closed period waits for nothing.
      return new Fields().text("id", source.id()).word("state", SourceState.NOT_DUE);
    }
    if (state == SourceState.UPDATED) {
      return source.updatedBy(decision.newestLoad(source).orElseThrow()).fields();
    }
    Fields fields = new Fields().text("id", source.id()).word("state", state);
    return state == SourceState.REPORTED_EMPTY
        ? fields.time("time", source.landedAt())
        : fields
            .text("reason", source.whyAwaited())
            .time("optionalFrom", decision.waivedAt(source));
  }

  private static Fields refresh(RefreshProgress progress) {
    return new Fields()
        .word("state", progress.state())
        .number("attempt", progress.attempt())
        .text("runId", progress.runId())
        .text("reason", progress.note());
  }

  private static Fields signal(Signal signal) {
    return new Fields()
        .number("attempt", signal.attempt())
        .text("marker", place(signal))
        .time("writtenAt", signal.writtenAt())
        .text("reason", signal.reason());
  }

  private static String place(Signal signal) {
    return signal.lake() + ":" + signal.path();
  }
}
