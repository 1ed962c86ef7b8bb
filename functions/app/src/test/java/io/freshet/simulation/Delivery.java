package io.freshet.simulation;

import java.time.Instant;
import java.time.LocalDate;

/** One state of a dropped file that has content and its final name, as its supplier knows it. */
final class Delivery {
  final Drop drop;
  final String path;

  /** The date in its path, if its entry has one. */
  final LocalDate date;

  final Instant written;

  /** When it was written over or removed. */
  Instant until = Instant.MAX;

  Delivery(Drop drop, String path, LocalDate date, Instant written) {
    this.drop = drop;
    this.path = path;
    this.date = date;
    this.written = written;
  }

  /** The lake's clock is true, so a file's time leaves nothing open. */
  boolean isFor(Slot slot, PeriodGate gate) {
    boolean mayComeEarly =
        drop.isDated()
            && (gate.sharesDatedFiles() || slot.start().equals(gate.cut().start(slot.date())));
    return written.isBefore(slot.end())
        && (!drop.isDated() || date.equals(slot.date()))
        && (mayComeEarly || !written.isBefore(slot.start()));
  }
}
