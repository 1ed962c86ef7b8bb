package io.freshet.simulation;

import io.freshet.core.Freshet;
import java.time.Duration;
import java.util.function.Supplier;

/** One process, with whatever Freshet keeps in memory. */
final class Instance {
  /** Ends a dead instance's work. Every later call throws it again, so none takes effect. */
  static final class Killed extends Error {
    Killed() {
      super("killed", null, false, false);
    }
  }

  final String name;

  /** How far its clock is ahead. */
  final Duration clockError;

  boolean dead;
  private Freshet freshet;

  Instance(String name, Duration clockError) {
    this.name = name;
    this.clockError = clockError;
  }

  /** Starting calls the state store, so two invocations can both start it. The first one stands. */
  Freshet freshet(Supplier<Freshet> start) {
    if (freshet == null) {
      Freshet started = start.get();
      freshet = freshet == null ? started : freshet;
    }
    return freshet;
  }
}
