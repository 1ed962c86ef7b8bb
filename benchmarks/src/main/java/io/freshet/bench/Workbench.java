package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A scratch folder with the lakes that benchmarks share, and the programs that they run. */
final class Workbench implements AutoCloseable {
  static final Path ROOT = Shared.ROOT;
  static final Path FRESHET = ROOT.resolve("functions/cli/target/freshet-cli/freshet/bin/freshet");
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
  static final Path PEERS = ROOT.resolve(".tools/peers");

  /** What a whole process printed and took. */
  record Finished(String out, double seconds, long peakMib) {
    JsonNode json() {
      return Json.parse("The output", out);
    }
  }

  private final Path scratch = Files.createTempDirectory("freshet-benchmarks-");
  private final Map<Integer, Lakehouse> lakes = new HashMap<>();

  Workbench() throws IOException {}

  Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "");
  }

  /** A new lakehouse that is only a plan, for {@link GeneratedFiles} to serve. */
  Lakehouse planned(int assets) throws IOException {
    return Lakehouse.in(newFolder(), new LakePlan(assets, LakePlan.NOON));
  }

  /** A lakehouse in real files. Benchmarks share it, and each gets it as it was written. */
  Lakehouse onDisk(int assets) throws IOException, InterruptedException {
    Lakehouse lake = lakes.get(assets);
    if (lake == null) {
      lake = planned(assets);
      LakeWriter.write(lake);
      lakes.put(assets, lake);
      // Otherwise the system would be writing it out while the first runs are timed.
      show("sync");
    }
    LakeWriter.reset(lake);
    return lake;
  }

  /** Runs the built command through its launcher, with more options for Java. */
  Finished freshet(String javaOptions, Object... arguments)
      throws IOException, InterruptedException {
    return run(
        Map.of("FRESHET_OPTS", javaOptions),
        Stream.concat(Stream.of(FRESHET), Stream.of(arguments)).toArray());
  }

  /** Runs one of the peers' scripts, and first installs them if need be. */
  Finished peer(String script, Object... arguments) throws IOException, InterruptedException {
    Path scripts = ROOT.resolve("benchmarks/peers");
    show(scripts.resolve("install"));
    Path python = PEERS.resolve("env/bin/python");
    return run(
        Map.of("SPARK_LOCAL_IP", "127.0.0.1", "PYSPARK_PYTHON", python.toString()),
        Stream.concat(Stream.of(python, scripts.resolve(script)), Stream.of(arguments)).toArray());
  }

  /** Runs a program that must succeed. */
  Finished run(Map<String, String> environment, Object... command)
      throws IOException, InterruptedException {
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    Path peak = scratch.resolve("peak");
    ProcessBuilder builder =
        command(command)
            .directory(scratch.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.command().addAll(0, List.of("/usr/bin/time", "--format=%M", "--output=" + peak));
    builder.environment().putAll(environment);
    long start = System.nanoTime();
    int exit = builder.start().waitFor();
    double seconds = Timings.secondsSince(start);
    assertThat(exit)
        .as("the exit code of %s, which printed %s", command[0], Files.readString(err))
        .isZero();
    return new Finished(
        Files.readString(out), seconds, Long.parseLong(Files.readString(peak).strip()) / 1024);
  }

  /** Runs a program that must succeed, and shows what it prints. */
  void show(Object... command) throws IOException, InterruptedException {
    assertThat(command(command).inheritIO().start().waitFor())
        .as("the exit code of %s", List.of(command))
        .isZero();
  }

  /** The caller's own settings must not point a benchmark at real state, or lock it out. */
  static ProcessBuilder command(Object... words) {
    ProcessBuilder builder =
        new ProcessBuilder(new ArrayList<>(Stream.of(words).map(Object::toString).toList()));
    builder.environment().keySet().removeIf(name -> name.startsWith("FRESHET_"));
    return builder;
  }

  @Override
  public void close() {
    TestTable.deleteTree(scratch);
  }
}
