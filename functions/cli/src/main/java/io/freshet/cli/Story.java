package io.freshet.cli;

import io.freshet.cli.demo.SampleLake;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;

/** What the demo shows, scene by scene. Everything printed is read back from Freshet. */
abstract class Story implements AutoCloseable {
  final Path folder;
  final Terminal terminal;
  final SampleLake lake;
  private final Clock realClock = Clock.tickMillis(ZoneOffset.UTC);

  /** A story starts three hours ago, and skips ahead until it reaches the present. */
  private volatile Duration behind = Duration.ofHours(3);

  private int step;

  Story(Path folder, Terminal terminal) {
    this.folder = folder;
    this.terminal = terminal;
    lake = new SampleLake(folder.resolve("Sales.Lakehouse"));
  }

  abstract String config();

  abstract void tell(Freshet freshet);

  final InstantSource clock() {
    return () -> realClock.instant().minus(behind);
  }

  final Path writeConfig() {
    try {
      return Files.writeString(folder.resolve("freshet.yaml"), config());
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot write the sample's config in " + folder + ". Choose another --dir.", e);
    }
  }

  /** Moves the clock forward, never past the present, and returns the new time. */
  final Instant after(int minutes) {
    behind = Collections.max(List.of(Duration.ZERO, behind.minusMinutes(minutes)));
    return clock().instant();
  }

  /** Runs a whole pass, as {@code freshet run} does, and prints the heading. */
  final void scene(Freshet freshet, String heading) {
    freshet
        .snapshotFreshness()
        .run(PassOptions.ofCommand(Duration.ofHours(1), Progress.NONE))
        .forEach(terminal::warn);
    String title = terminal.paint(++step + ". " + heading + ".", Terminal.Tone.STRONG);
    terminal.println((step == 1 ? "" : "\n") + title + "\n");
  }

  @Override
  public void close() {}
}
