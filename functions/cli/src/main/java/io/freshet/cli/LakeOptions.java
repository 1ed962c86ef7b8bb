package io.freshet.cli;

import io.freshet.app.host.ConfiguredLakes;
import io.freshet.app.host.ConfiguredPlatforms;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.connector.notify.HttpSender;
import io.freshet.core.Freshet;
import io.freshet.core.model.config.Config;
import io.freshet.core.port.Ports;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.store.MemoryStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What to read, and when it is. */
final class LakeOptions {
  /** The time between passes, unless {@code --interval} says otherwise. */
  static final Duration USUAL_INTERVAL = Duration.ofMinutes(5);

  @Parameters(
      arity = "0..1",
      paramLabel = "LAKE",
      description = "A lakehouse, a folder of lakehouses or of Delta tables, or the URL of one.")
  @Nullable String lake;

  @Mixin final ConfigOption config = new ConfigOption();
  @Mixin final ClockOption clock = new ClockOption();

  Config load(Main main) {
    return config.load(lake, main);
  }

  /** The default state folder stands beside the config, or else in the current folder. */
  Path stateFolder() {
    return lake == null ? config.stateFolder() : Path.of(".freshet");
  }

  /** Reads the lakes now, and keeps nothing. */
  Assessment read(Main main) {
    return read(load(main), new MemoryStore(), main);
  }

  Assessment read(Config loaded, StateStore scratch, Main main) {
    return oneOff(loaded, scratch, clock.still(), main)
        .snapshotFreshness()
        .catchUp(PassOptions.ofCommand(USUAL_INTERVAL, main.terminal.progress()));
  }

  /** A Freshet with no workers. What it would queue is left to the next pass. */
  static Freshet oneOff(Config config, StateStore state, InstantSource clock, Main main) {
    return Freshet.wire(config, ports(config, state, clock, main));
  }

  static Ports ports(Config config, StateStore state, InstantSource clock, Main main) {
    WorkQueue nextPass = (message, delay) -> {};
    return new Ports(
        new ConfiguredLakes(config, main.signIn()),
        new ConfiguredPlatforms(config, main.signIn(), clock),
        new DeltaLogReader(),
        state,
        nextPass,
        nextPass,
        nextPass,
        new HttpSender(),
        clock,
        new WorkerPool());
  }

  /** Prints the warnings, and returns whether every lake was reached. */
  static boolean warn(Assessment assessment, Terminal terminal) {
    List<String> errors = unreachable(assessment);
    assessment.warnings().stream()
        .filter(warning -> !errors.contains(warning))
        .forEach(terminal::warn);
    return reportUnreachable(assessment, terminal);
  }

  /** The same, without the warnings. */
  static boolean reportUnreachable(Assessment assessment, Terminal terminal) {
    unreachable(assessment).forEach(terminal::error);
    return unreachable(assessment).isEmpty();
  }

  /** A platform that is down is a result, unless there is nothing else to read. */
  private static List<String> unreachable(Assessment assessment) {
    if (assessment.config().lakes().isEmpty() && !reachedAny(assessment)) {
      return assessment.blindSpots();
    }
    return assessment.config().lakes().stream()
        .filter(lake -> assessment.facts().scanStatusOf(lake.name()).problem() != null)
        .flatMap(lake -> assessment.blindSpotsOf(lake.name()).stream())
        .toList();
  }

  static boolean reachedAny(Assessment assessment) {
    return assessment.config().systems().stream()
        .anyMatch(system -> assessment.facts().scanStatusOf(system.name()).problem() == null);
  }
}
