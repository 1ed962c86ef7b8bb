package io.freshet.cli;

import io.freshet.app.api.body.GateBodies;
import io.freshet.core.Freshet;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.service.tracking.PassOptions;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands by which a person overrides a gate. */
abstract class ControlCommand extends StateCommand {
  @Parameters(paramLabel = "GATE", description = "The gate's name.")
  String name = "";

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why. It is kept in the gate's history.")
  String reason = "";

  @Option(
      names = "--date",
      paramLabel = "DATE",
      description = "For force and resignal: the business date. The default is the current one.")
  @Nullable LocalDate date;

  @Option(
      names = "--period",
      paramLabel = "ID",
      description =
          "The same for a gate with every: the period's start in UTC, like 2026-03-03T0400Z.")
  @Nullable String period;

  private final GateRecord.Control control;

  ControlCommand(GateRecord.Control control) {
    this.control = control;
  }

  @Override
  final void run(Freshet freshet) {
    GateConfig gate =
        freshet
            .config()
            .gate(name)
            .orElseThrow(() -> new FreshetException(freshet.config().noSuchGate(name)));
    if (!freshet.serviceChecks().hasHadAPass()) {
      main.terminal.warn(
          "No pass has used this state. If Freshet runs elsewhere, give the same --state, or this"
              + " will not reach it.");
    }
    Period day =
        gate.periodToControl(
            Optional.ofNullable(period), Optional.ofNullable(date), freshet.clock().instant());
    if (control == GateRecord.Control.FORCE || control == GateRecord.Control.RELEASE) {
      // If no server uses this state, its facts can be hours old, so read the lakes first.
      freshet
          .snapshotFreshness()
          .catchUp(PassOptions.ofTimer(LakeOptions.USUAL_INTERVAL).with(main.terminal.progress()));
    }
    freshet.writeMarkers().control(control, gate, day, reason).ifPresent(main.terminal::warn);
    freshet.sendNotifications().deliverAll().forEach(main.terminal::warn);
    GateStatus status = freshet.gates().status(gate, day, freshet.assessor().current());
    if (json) {
      main.terminal.println(GateBodies.gate(status));
    } else {
      ResultTables.gates(main.terminal, List.of(status));
    }
  }

  @Command(name = "hold", description = "Keep a gate shut until it is released.")
  static final class Hold extends ControlCommand {
    Hold() {
      super(GateRecord.Control.HOLD);
    }
  }

  @Command(name = "release", description = "End a gate's hold.")
  static final class Release extends ControlCommand {
    Release() {
      super(GateRecord.Control.RELEASE);
    }
  }

  @Command(
      name = "force",
      description = "Write a gate's marker now, whatever has landed. The marker says so.")
  static final class Force extends ControlCommand {
    Force() {
      super(GateRecord.Control.FORCE);
    }
  }

  @Command(
      name = "resignal",
      description = "Write another file beside a gate's marker, to start the refresh again.")
  static final class Resignal extends ControlCommand {
    Resignal() {
      super(GateRecord.Control.RESIGNAL);
    }
  }
}
