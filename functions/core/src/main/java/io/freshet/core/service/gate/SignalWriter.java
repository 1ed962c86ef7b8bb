package io.freshet.core.service.gate;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.Signal;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides what each of a gate's marker files says and where it goes, and has it published. */
record SignalWriter(GateStore store, MarkerPublisher publisher) {

  /**
   * Records the day and publishes its marker, if the gate should open or a person has forced it.
   */
  void open(GateStatus status) {
    String forcedBecause =
        status.record().force(status.period()).map(GateRecord.Action::reason).orElse(null);
    GateConfig gate = status.gate();
    Rows<GateDay> days = store.days(gate);
    Stored<GateDay> row = days.stored(status.period().id()).orElse(null);
    GateDay begun = row == null || (row.value().isShadow() && !gate.shadow()) ? null : row.value();
    if ((forcedBecause == null && !status.shouldOpen())
        || (begun != null && (begun.isOpen() || publisher.claimedUntil(begun).isPresent()))) {
      return;
    }
    Marker marker =
        begun != null && forcedBecause != null && begun.marker().forcedBecause() != null
            ? begun.marker()
            : status.decision().marker(forcedBecause);

    if (gate.shadow()) {
      if (begun == null) {
        days.putIf(status.period().id(), GateDay.of(marker, List.of()), row);
      }
      return;
    }
    Instant now = status.decision().now();
    Signal signal =
        Signal.of(gate, status.period(), 1, Times.latest(now, marker.readyAt()), null, false);
    BooleanSupplier wanted =
        () -> {
          GateRecord record = store.record(gate, now);
          return marker.forcedBecause() != null
              ? record.force(status.period()).isPresent()
              : record.hold().isEmpty()
                  && Objects.equals(record.releasedAt(), status.record().releasedAt());
        };
    if (begun == null || row == null) {
      publisher.publish(days, row, GateDay.of(marker, List.of(signal)), wanted);
    } else {
      resume(days, row, marker, signal, wanted);
    }
  }

  /** Tries again to publish a repeat of the marker. */
  void resumeRepeat(GateStatus status, Stored<GateDay> row) {
    Signal begun = row.value().lastSignal();
    Signal signal =
        Signal.of(
                status.gate(),
                status.period(),
                begun.attempt(),
                begun.writtenAt(),
                begun.reason(),
                begun.automatic())
            .naming(begun.sources());
    resume(
        store.days(status.gate()),
        row,
        row.value().marker(),
        signal,
        () -> isWanted(status.gate(), begun));
  }

  /**
   * Carries on with a signal that was begun. If the earlier try may have written its file, it is
   * repeated unchanged, so that no second file appears. The signal is made afresh if that try
   * surely wrote nothing, or if its content is no longer true.
   *
   * @param fresh the signal as the config would have it now
   */
  private void resume(
      Rows<GateDay> days,
      Stored<GateDay> row,
      Marker marker,
      Signal fresh,
      BooleanSupplier wanted) {
    GateDay day = row.value();
    Signal begun = day.lastSignal();
    boolean moves = publisher.canMove(begun) && !begun.hasAddressOf(fresh);
    boolean unwritten = begun.progress().refused() && begun.progress().staged() == null;
    if (!moves && !unwritten && marker.saysTheSame(day.marker())) {
      publisher.publish(days, row, day, wanted);
      return;
    }
    publisher
        .withdraw(days, row)
        .ifPresent(
            withdrawn -> {
              Signal.Progress progress = withdrawn.value().lastSignal().progress();
              Signal next =
                  (moves || unwritten ? fresh : begun.dated(fresh.writtenAt())).with(progress);
              publisher.publish(days, withdrawn, day.with(next).with(marker), wanted);
            });
  }

  /**
   * Writes one more file beside the marker.
   *
   * @param current the sources as they are now, or null to name the same ones again
   */
  void resignal(
      GateConfig gate, Stored<GateDay> row, Signal signal, @Nullable List<Marker.Source> current) {
    publisher.publish(
        store.days(gate), row, row.value().repeated(signal, current), () -> isWanted(gate, signal));
  }

  /** A hold stops the repeats that Freshet decides on, but not one that a person asked for. */
  private boolean isWanted(GateConfig gate, Signal repeat) {
    return !repeat.automatic() || store.record(gate, repeat.writtenAt()).hold().isEmpty();
  }
}
