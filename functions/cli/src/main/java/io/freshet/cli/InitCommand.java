package io.freshet.cli;

import static java.util.Objects.requireNonNull;

import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Write a first config from what a lake holds.")
final class InitCommand extends Subcommand {
  @Parameters(
      paramLabel = "LAKE",
      description = "A lakehouse, a folder of lakehouses or of Delta tables, or the URL of one.")
  String lake = "";

  @Option(
      names = {"-c", "--config", "--output"},
      paramLabel = "FILE",
      description =
          "Where to write it, or - to print it. The default is freshet.yaml. A file is never"
              + " replaced.")
  Path file = Path.of("freshet.yaml");

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Such as Europe/Berlin. The default is this machine's.")
  @Nullable String zone;

  @Mixin final ClockOption clock = new ClockOption();

  @Override
  public Integer call() {
    boolean print = file.toString().equals("-");
    if (!print && Files.exists(file)) {
      throw new FreshetException(
          file + " already exists, and is left as it is. Give another name with --output.");
    }
    ZoneId local = zone == null ? ZoneId.systemDefault() : ConfigReader.zone(zone);
    Freshet freshet =
        main.oneOff(
            FirstConfig.withValidNames(new ConfigOption().load(lake, main)),
            new MemoryStore(),
            clock);
    Assessment assessment = main.readLakes(freshet);
    if (!LakeOptions.warn(assessment, main.terminal) || assessment.facts().tables().isEmpty()) {
      return Main.CANNOT_RUN;
    }
    String text =
        new FirstConfig(
                freshet,
                assessment,
                local,
                requireNonNull(file.toAbsolutePath().normalize().getParent()))
            .text();
    if (print) {
      main.terminal.out().print(text);
      return Main.DONE;
    }
    try {
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot write "
              + file
              + ". Give --output a file in a folder that exists, and that this user can write.",
          e);
    }
    String option = file.equals(Path.of("freshet.yaml")) ? "" : " --config " + file;
    main.terminal.println(
        json
            ? new Fields().text("config", file.toString())
            : "Wrote " + file + ". Read it, then run: freshet doctor" + option);
    return Main.DONE;
  }
}
