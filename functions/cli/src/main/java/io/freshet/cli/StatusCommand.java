package io.freshet.cli;

import io.freshet.app.api.body.AssetBodies;
import io.freshet.core.model.common.Words;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.util.Collection;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description = "Read the lakes now and print each asset's verdict. Changes no state.")
final class StatusCommand extends Subcommand {
  private static final int WARNINGS_SHOWN = 20;

  @Mixin final LakeOptions lakes = new LakeOptions();
  @Mixin final StateOption state = new StateOption();
  @Mixin final FailOnOption failOn = new FailOnOption();

  @Override
  public Integer call() {
    Assessment assessment = lakes.read(main, state);
    Collection<Verdict> verdicts = assessment.verdicts().values();
    boolean reached = LakeOptions.reachedAny(assessment);
    if (reached && json) {
      main.terminal.println(
          AssetBodies.staleness(assessment, Verdict.summarize(verdicts), verdicts));
    } else if (reached) {
      ResultTables.assets(main.terminal, assessment);
      List<String> warnings =
          verdicts.stream()
              .flatMap(
                  verdict ->
                      verdict.warnings().stream().map(warning -> verdict.id() + ": " + warning))
              .toList();
      warnings.stream().limit(WARNINGS_SHOWN).forEach(main.terminal::warn);
      if (warnings.size() > WARNINGS_SHOWN) {
        main.terminal.warn(
            "--json shows " + Words.count(warnings.size() - WARNINGS_SHOWN, "more warning") + ".");
      }
    }
    return LakeOptions.warn(assessment, main.terminal)
        ? failOn.exitCode(assessment, List.of())
        : Main.CANNOT_RUN;
  }
}
