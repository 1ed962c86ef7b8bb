package io.freshet.cli;

import io.freshet.core.port.SetClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --now}. */
final class ClockOption {
  @Option(
      names = "--now",
      paramLabel = "INSTANT",
      description = "Set the clock, like 2026-03-02T06:00:00Z. Gates ignore later commits.")
  @Nullable Instant now;

  /** For a command that ends: the given instant stands still. */
  InstantSource still() {
    return now == null ? Clock.tickMillis(ZoneOffset.UTC) : SetClock.of(InstantSource.fixed(now));
  }

  /** For a server: time runs on from the given instant. */
  InstantSource running() {
    Clock real = Clock.tickMillis(ZoneOffset.UTC);
    return now == null
        ? real
        : SetClock.of(Clock.offset(real, Duration.between(real.instant(), now)));
  }
}
