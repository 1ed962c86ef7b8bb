package io.freshet.cli;

import io.freshet.app.api.body.AssetBodies;
import io.freshet.cli.demo.SamplePlayground;
import io.freshet.cli.local.LocalHost;
import io.freshet.cli.local.WebServer;
import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Build a sample lakehouse, show it go stale and become ready, and serve it.")
final class DemoCommand extends Subcommand {
  private static final List<String> SAMPLE_ROUTES =
      List.of(
          "staleness", "lineage?format=mermaid", "gates", "incidents", "history?id=sales.dbo.mlvc");

  @Option(names = "--once", description = "Exit after the story instead of serving.")
  boolean once;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "A new or empty folder for the sample. The default is a temporary one.")
  @Nullable Path dir;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The default is 7071, and 0 takes any free port.")
  int port = ServeCommand.USUAL_PORT;

  @Option(
      names = "--platforms",
      description =
          "Add a simulated Eventhouse, Databricks workspace and Power BI model to the graph.")
  boolean platforms;

  @Override
  public Integer call() {
    Path folder = folder();
    Terminal terminal = main.terminal;
    Terminal narrator =
        json ? new Terminal(terminal.err(), terminal.err(), false, false) : terminal;
    try (WebServer server =
            once ? null : new WebServer(ServeCommand.LOOPBACK, port, main.environment);
        SqliteStore state = new SqliteStore(folder.resolve(".freshet"));
        Story story =
            platforms ? new PlatformStory(folder, narrator) : new MorningStory(folder, narrator)) {
      Config config = new ConfigReader(Map.of()).read(story.writeConfig());
      try (LocalHost host =
          new LocalHost(config, state, main.signIn, story.clock(), terminal::warn)) {
        story.tell(host.freshet());
        if (json) {
          Assessment assessment = host.freshet().assessor().current();
          terminal.println(
              AssetBodies.staleness(
                  assessment, assessment.summary(), assessment.verdicts().values()));
        }
        narrator.println("\nThe lakehouse and its freshet.yaml are in " + folder);
        if (server == null) {
          return Main.DONE;
        }
        Runnable watch = host.prepareWatching();
        host.startPasses(LakeOptions.USUAL_INTERVAL, Progress.NONE);
        Runnable pass =
            () -> host.pass(PassOptions.ofCommand(LakeOptions.USUAL_INTERVAL, Progress.NONE));
        server.start(host, new SamplePlayground(story.lake, story.clock(), pass), host::report);
        watch.run();
        narrator.println("Serving it now (Ctrl-C stops it).");
        narrator.println(
            "Open " + server.url() + "/ui to land loads and refresh views yourself, or try:");
        for (String route : SAMPLE_ROUTES) {
          narrator.println("  curl '" + server.url() + "/" + route + "'");
        }
        return ServeCommand.waitUntilStopped(terminal);
      }
    }
  }

  private Path folder() {
    try {
      Path folder =
          dir == null
              ? Files.createTempDirectory("freshet-demo-")
              : Files.createDirectories(dir).toAbsolutePath();
      try (Stream<Path> children = Files.list(folder)) {
        if (children.findAny().isPresent()) {
          throw new FreshetException(folder + " is not empty. Give --dir a new or empty folder.");
        }
      }
      return folder;
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot make a folder for the sample. Give --dir one that this user can write.", e);
    }
  }
}
