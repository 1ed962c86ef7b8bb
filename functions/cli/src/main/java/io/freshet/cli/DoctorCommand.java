package io.freshet.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.app.api.body.DoctorBodies;
import io.freshet.app.host.Doctor;
import io.freshet.cli.Terminal.Tone;
import io.freshet.cli.TextTable.Cell;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.port.StateStore;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.store.MemoryStore;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "doctor",
    description =
        "Check a config, its access and its wiring, and name each fix. Exits with 2 if a check"
            + " fails.")
final class DoctorCommand extends Subcommand {
  @Mixin final LakeOptions lakes = new LakeOptions();
  @Mixin final StateOption state = new StateOption();

  @Override
  public Integer call() {
    List<Finding> findings = examine();
    long failures = findings.stream().filter(Finding::isFailure).count();
    if (json) {
      main.terminal.println(DoctorBodies.report(findings));
    } else {
      TextTable table = new TextTable("RESULT", "CHECK", "OF", "DETAIL");
      for (Finding finding : findings) {
        Tone tone = finding.result() == Finding.Result.OK ? Tone.GOOD : Tone.WARN;
        table.add(
            new Cell(Words.wire(finding.result()), finding.isFailure() ? Tone.BAD : tone),
            Cell.of(Words.wire(finding.check())),
            Cell.of(finding.subject()),
            Cell.of(finding.detail()));
      }
      table.print(main.terminal);
      String total = failures == 0 ? "No check" : Words.count(failures, "check");
      main.terminal.println("\n" + total + " failed.");
    }
    return failures == 0 ? Main.DONE : Main.CANNOT_RUN;
  }

  private List<Finding> examine() {
    Config config;
    try {
      config = lakes.load(main);
    } catch (FreshetException e) {
      return requireNonNull(e.getMessage())
          .lines()
          .map(
              mistake ->
                  Finding.failed(
                      e instanceof StorageException ? Finding.Check.LAKE : Finding.Check.CONFIG,
                      requireNonNullElse(lakes.lake, "file"),
                      mistake))
          .toList();
    }
    try {
      return state.use(lakes::stateFolder, main, store -> examine(config, store));
    } catch (FreshetException e) {
      // A store that cannot even be opened must not hide what else is wrong.
      return examine(config, new MemoryStore()).stream()
          .map(
              finding ->
                  finding.check() == Finding.Check.STATE
                      ? Finding.failed(finding.check(), finding.subject(), e.getMessage())
                      : finding)
          .toList();
    }
  }

  private List<Finding> examine(Config config, StateStore store) {
    return Doctor.examine(
        config, main.ports(config, store, lakes.clock), main.signIn, main.terminal.progress());
  }
}
