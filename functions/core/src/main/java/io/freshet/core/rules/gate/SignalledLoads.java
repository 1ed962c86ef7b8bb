package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a day's last signal asks its views to consume, under the ids that the sources have now.
 *
 * @param loads by source, the time of the commit that must be consumed
 * @param withoutRows the sources that the gate opened without rows from, by its own rules
 * @param undone the loads that have been undone, and have not landed again
 * @param landedAgainAt when the last load that was undone came back
 * @param canConfirm false if a source cannot be read, so that its load may have been undone unseen,
 *     or if a load has gone since the window ended
 */
record SignalledLoads(
    Map<String, Instant> loads,
    List<String> withoutRows,
    List<UndoneLoad> undone,
    @Nullable Instant landedAgainAt,
    boolean canConfirm) {

  static SignalledLoads of(GateDay day, List<SourceDay> sources, UndoneLoadFinder finder) {
    Map<String, SourceDay> byId = new HashMap<>();
    Map<String, SourceDay> byTableId = new HashMap<>();
    for (SourceDay source : sources) {
      byId.put(source.id(), source);
      Optional.ofNullable(source.tableId()).ifPresent(id -> byTableId.put(id, source));
    }
    Map<String, Instant> firstNamed = new HashMap<>();
    day.marker().sources().stream()
        .filter(named -> named.time() != null)
        .forEach(named -> firstNamed.put(named.id(), named.time()));
    Map<String, Instant> loads = new HashMap<>();
    List<String> withoutRows = new ArrayList<>();
    List<UndoneLoad> undone = new ArrayList<>();
    Instant landedAgainAt = null;
    boolean canConfirm = true;
    for (Marker.Source named : day.signalledSources()) {
      Instant first = firstNamed.get(named.id());
      Instant time = named.time() != null ? named.time() : first;
      if (time == null) {
        if (named.state() != SourceState.WAIVED || day.marker().forcedBecause() == null) {
          withoutRows.add(named.id());
        }
        continue;
      }
      // A table keeps its id when its lake is renamed.
      SourceDay source =
          byId.getOrDefault(
              named.id(), named.tableId() == null ? null : byTableId.get(named.tableId()));
      if (source == null) {
        continue;
      }
      Confirmation earlier =
          source
              .gate()
              .map(EarlierGate::status)
              .map(GateStatus::confirmation)
              .orElse(Confirmation.NONE);
      // What an earlier gate signalled, this one has passed on.
      undone.addAll(earlier.undone());
      landedAgainAt =
          earlier.landedAgainAt() == null
              ? landedAgainAt
              : Times.latest(earlier.landedAgainAt(), landedAgainAt);
      canConfirm &= source.problem() == null && !finder.wentAfterWindow(source, time);
      UndoneLoad undoing =
          finder.lastOf(source, requireNonNullElse(first, time), time).orElse(null);
      Instant again = undoing == null ? null : undoing.landedAgainAt();
      if (undoing != null && again == null) {
        undone.add(undoing);
      }
      landedAgainAt = again == null ? landedAgainAt : Times.latest(again, landedAgainAt);
      // If the table was renamed or replaced, its views must also be refreshed after the signal.
      boolean isAsNamed =
          source.id().equals(named.id()) && Objects.equals(source.tableId(), named.tableId());
      loads.put(
          source.id(),
          Times.latest(isAsNamed ? time : Times.latest(time, day.signalledAt()), again));
    }
    // A stream under an earlier gate's views is always ahead of them, so only what that gate
    // signalled can be asked for.
    EarlierGate.inherited(sources).forEach((id, time) -> loads.merge(id, time, Times::latest));
    return new SignalledLoads(
        loads, withoutRows, undone.stream().distinct().toList(), landedAgainAt, canConfirm);
  }
}
