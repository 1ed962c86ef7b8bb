package io.freshet.core.model.gate;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored record of a gate that opened for a period.
 *
 * @param signals the marker file and each repeat of it, oldest first. A shadow gate has none.
 * @param withdrawals how often a confirmation was withdrawn, so that the next one is announced too
 * @param lateArrivals each source's newest load after the marker, inside the window
 */
public record GateDay(
    Marker marker,
    @Essential List<Signal> signals,
    @Nullable Instant confirmedAt,
    int withdrawals,
    List<Marker.Source> lateArrivals) {

  public static GateDay of(Marker marker, List<Signal> signals) {
    return new GateDay(marker, signals, null, 0, List.of());
  }

  public boolean isShadow() {
    return signals.isEmpty();
  }

  /** Whether the marker has been published. A day is recorded before that happens. */
  public boolean isOpen() {
    return isShadow() || signals.get(0).isPublished();
  }

  /** When the marker was out, if it is. A shadow gate's would have been out at once. */
  public @Nullable Instant publishedAt() {
    return isShadow() ? marker.readyAt() : signals.get(0).progress().publishedAt();
  }

  public Signal lastSignal() {
    return signals.get(signals.size() - 1);
  }

  /** The sources as the last signal names them. */
  public List<Marker.Source> signalledSources() {
    return isShadow() ? marker.sources() : marker.sourcesOf(lastSignal());
  }

  /**
   * When a person last signalled again and so listed the sources anew, or else when the gate became
   * ready. A view that none of the signalled loads reaches must be refreshed after this.
   */
  public Instant signalledAt() {
    return signals.stream()
        .filter(each -> each.attempt() > 1 && !each.automatic() && lastSignal().sources() != null)
        .map(Signal::writtenAt)
        .reduce(marker.readyAt(), (earlier, later) -> later);
  }

  /** Adds a repeat. If it lists the {@code current} sources, the day must be confirmed again. */
  public GateDay repeated(Signal signal, @Nullable List<Marker.Source> current) {
    List<Signal> next = new ArrayList<>();
    // Only the last signal keeps its sources, since a gate can have thousands.
    signals.forEach(earlier -> next.add(earlier.naming(null)));
    next.add(signal.naming(current != null ? current : lastSignal().sources()));
    return new GateDay(marker, List.copyOf(next), confirmedAt, withdrawals, lateArrivals)
        .confirmed(current == null ? confirmedAt : null);
  }

  public GateDay confirmed(@Nullable Instant time) {
    boolean withdrawn = confirmedAt != null && !confirmedAt.equals(time);
    return new GateDay(marker, signals, time, withdrawals + (withdrawn ? 1 : 0), lateArrivals);
  }

  public GateDay with(Marker next) {
    return new GateDay(next, signals, confirmedAt, withdrawals, lateArrivals);
  }

  public GateDay withLateArrivals(List<Marker.Source> next) {
    return new GateDay(marker, signals, confirmedAt, withdrawals, next);
  }

  /** Loads before this instant have been signalled for this date, so no later date counts them. */
  public Instant usedUntil() {
    Instant end = requireNonNullElse(marker.windowEnd(), Instant.MAX);
    return signalledSources().stream()
        .flatMap(source -> Stream.ofNullable(source.time()))
        .map(time -> time.isBefore(end) ? time.plusMillis(1) : end)
        .reduce(marker.usedUntil(), Times::latest);
  }

  /** No load before this instant was signalled for this date. Older rows do not store it. */
  public Instant usedFrom() {
    return marker.usedFrom() != null
        ? marker.usedFrom()
        : marker.sources().stream()
            .flatMap(source -> Stream.ofNullable(source.time()))
            .min(Comparator.naturalOrder())
            .orElse(marker.readyAt());
  }

  /** The signal that is still to be published. */
  public Optional<Signal> unpublished() {
    return signals.stream().filter(signal -> !signal.isPublished()).findFirst();
  }

  /** Adds a signal, or replaces the one that has its attempt number. */
  public GateDay with(Signal signal) {
    List<Signal> next = new ArrayList<>(signals.subList(0, signal.attempt() - 1));
    next.add(signal);
    return new GateDay(marker, List.copyOf(next), confirmedAt, withdrawals, lateArrivals);
  }

  public boolean mayResignal(GateConfig gate) {
    return resignalsLeft(gate) > 0;
  }

  public long resignalsLeft(GateConfig gate) {
    return gate.confirm() == null
        ? 0
        : Math.max(
            0, gate.confirm().maxResignals() - signals.stream().filter(Signal::automatic).count());
  }
}
