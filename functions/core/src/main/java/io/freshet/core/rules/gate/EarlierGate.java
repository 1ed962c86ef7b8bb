package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.rules.landing.Landing;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a gate that another comes after stands in the same period.
 *
 * @param doneAt when it was confirmed or, if it has no views, became ready
 * @param mayFinish whether it can still get that far, even if the period is over
 * @param loads by source, the time of each load that it or a gate before it signalled
 * @param status null in a replay
 */
public record EarlierGate(
    GateConfig gate,
    @Nullable Instant doneAt,
    boolean mayFinish,
    Map<String, Instant> loads,
    @Nullable GateStatus status)
    implements SourceDay.Kind {
  /**
   * The period of an earlier gate that a later one waits for. A config allows only these two cases.
   */
  public static Period periodFor(GateConfig earlier, GateConfig later, Period period) {
    return earlier.isDaily() ? Period.of(dateFor(earlier, later, period.date())) : period;
  }

  /** With {@code carryOver}, a gate waits for an earlier one's last open date in its window. */
  static LocalDate dateFor(GateConfig earlier, GateConfig later, LocalDate date) {
    LocalDate lastOpen = earlier.calendar().previousOpen(date.plusDays(1));
    return !earlier.isDaily() || lastOpen.isBefore(later.calendar().firstCarriedTo(date))
        ? date
        : lastOpen;
  }

  /** A confirmation counts once it is stored, so that it has one time. */
  public static SourceDay of(GateStatus status) {
    GateConfig gate = status.gate();
    GateStatus.State state = status.state();
    if (state == GateStatus.State.CLOSED && !status.isOpenPeriod()) {
      return closed(gate, status.period());
    }
    Marker marker = status.marker().orElse(null);
    Instant doneAt =
        !gate.views().isEmpty()
            ? status.confirmation().confirmedAt()
            : marker != null && status.confirmation().undone().isEmpty() ? marker.readyAt() : null;

    return new EarlierGate(
            gate,
            doneAt,
            state != GateStatus.State.MISSED && state != GateStatus.State.CLOSED,
            status.confirmation().loads(),
            status)
        .asSource(SourceWording.earlierGate(status), true);
  }

  public static SourceDay closed(GateConfig gate, Period period) {
    return SourceDay.notDue(gate.id(), SourceWording.closedGate(period));
  }

  /** The loads that a marker names, with those of the gates before its own. */
  public static Map<String, Instant> loadsOf(List<Marker.Source> named, GateDecision decision) {
    Map<String, Instant> loads = inherited(decision.sources());
    named.stream()
        .filter(source -> source.time() != null)
        .forEach(source -> loads.merge(source.id(), requireNonNull(source.time()), Times::latest));
    return loads;
  }

  /** The loads that the gates among some sources have signalled. */
  static Map<String, Instant> inherited(List<SourceDay> sources) {
    Map<String, Instant> loads = new HashMap<>();
    sources.stream()
        .flatMap(source -> source.gate().stream())
        .forEach(gate -> gate.loads().forEach((id, time) -> loads.merge(id, time, Times::latest)));
    return loads;
  }

  public SourceDay asSource(String whyAwaited, boolean complete) {
    return new SourceDay(
        gate.id(),
        this,
        null,
        Landing.at(Stream.ofNullable(doneAt).toList(), List.of()),
        whyAwaited,
        doneAt == null,
        complete);
  }
}
