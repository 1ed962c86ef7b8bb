package io.freshet.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** The base of every command, which gives it {@link Main} and the {@code --json} option. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  Main main;

  @Option(names = "--json", description = "Print the HTTP API's body, unpaged.")
  boolean json;
}
