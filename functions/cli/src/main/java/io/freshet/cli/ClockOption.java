package io.freshet.cli;

import io.freshet.core.port.SetClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --now} option, which sets the clock. */
final class ClockOption {
  @Option(
      names = "--now",
      paramLabel = "INSTANT",
      description = "Set the clock, like 2026-03-02T06:00:00Z. Gates ignore later commits.")
  @Nullable Instant now;

  /** The clock for a command that runs once. It stands still at the given instant. */
  InstantSource still() {
    return now == null ? Clock.tickMillis(ZoneOffset.UTC) : SetClock.of(InstantSource.fixed(now));
  }

  /** The clock for a server. It runs on from the given instant. */
  InstantSource running() {
    Clock real = Clock.tickMillis(ZoneOffset.UTC);
    return now == null
        ? real
        : SetClock.of(Clock.offset(real, Duration.between(real.instant(), now)));
  }
}
