package io.freshet.cli;

import io.freshet.core.Freshet;
import io.freshet.core.model.config.Config;
import picocli.CommandLine.Mixin;

/** A command that works on a config's stored state. */
abstract class StateCommand extends Subcommand {
  @Mixin final ConfigOption config = new ConfigOption();
  @Mixin final StateOption state = new StateOption();
  @Mixin final ClockOption clock = new ClockOption();

  abstract void run(Freshet freshet);

  @Override
  public final Integer call() {
    Config loaded = config.load(null, main);
    return state.use(
        config::stateFolder,
        main,
        store -> {
          run(main.oneOff(loaded, store, clock));
          return Main.DONE;
        });
  }
}
