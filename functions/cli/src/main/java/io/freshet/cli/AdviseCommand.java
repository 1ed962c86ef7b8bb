package io.freshet.cli;

import io.freshet.app.api.body.AdviceBodies;
import io.freshet.core.model.config.Config;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.advice.Advice;
import io.freshet.core.rules.advice.Advisor;
import io.freshet.core.rules.staleness.Assessment;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "advise",
    description = "List what makes refreshes slow or costly, with the statement that fixes each.")
final class AdviseCommand extends Subcommand {
  @Mixin final LakeOptions lakes = new LakeOptions();
  @Mixin final StateOption state = new StateOption();

  @Override
  public Integer call() {
    // Stored state is used if it exists, since only it knows the properties that a table lost.
    Config config = lakes.load(main);
    StateStore scratch = state.copyOfFacts(lakes.stateFolder(), main, lakes.clock.still());
    Assessment assessment = main.readLakes(main.oneOff(config, scratch, lakes.clock));
    List<Advice> advice = Advisor.on(assessment);
    if (json) {
      main.terminal.println(AdviceBodies.advice(advice, assessment.asOf()));
    } else {
      ResultTables.advice(main.terminal, advice);
    }
    return LakeOptions.warn(assessment, main.terminal) ? Main.DONE : Main.CANNOT_RUN;
  }
}
