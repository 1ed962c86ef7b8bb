package io.freshet.cli;

import io.freshet.cli.local.LocalHost;
import io.freshet.cli.local.WebServer;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.config.Config;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Run all the functions in one process, with the HTTP API.")
final class ServeCommand extends Subcommand {
  static final String LOOPBACK = "127.0.0.1";
  static final int USUAL_PORT = 7071;

  @Mixin final LakeOptions lakes = new LakeOptions();
  @Mixin final StateOption state = new StateOption();

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The default is 7071, and 0 takes any free port.")
  int port = USUAL_PORT;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The default is 127.0.0.1. Any other address needs API keys.")
  String host = LOOPBACK;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      description = "The time between passes. The default is 5m.")
  Duration interval = LakeOptions.USUAL_INTERVAL;

  @Option(
      names = "--no-watch",
      description = "Do not watch local folders. Commits then show on an event or a pass.")
  boolean noWatch;

  @Override
  public Integer call() {
    Config config = lakes.load(main);
    try (WebServer server = new WebServer(host, port, main.environment)) {
      return state.use(lakes::stateFolder, main, store -> serve(config, store, server));
    }
  }

  private int serve(Config config, StateStore store, WebServer server) {
    Terminal terminal = main.terminal;
    try (LocalHost local =
        new LocalHost(config, store, main.signIn, lakes.clock.running(), terminal::warn)) {
      Runnable watch = noWatch ? () -> {} : local.prepareWatching();
      local.startPasses(interval, terminal.progress());
      server.start(local, local::report);
      watch.run();
      String url = server.url();
      terminal.println(
          json ? new Fields().text("url", url) : "Serving " + url + "/ui (Ctrl-C stops it)");
      return waitUntilStopped(terminal);
    }
  }

  static int waitUntilStopped(Terminal terminal) {
    terminal.out().flush();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Main.DONE;
  }
}
