package io.freshet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs {@link LargeLake} in a process of its own, whose heap is capped, and passes on its report.
 */
final class LargeLakeProcess {
  /** Java exits with this when it is told to exit on running out of memory. */
  private static final int OUT_OF_MEMORY = 3;

  private static final Path IN_MEMORY = Path.of("/dev/shm");
  private static final long ROOM_FOR_STATE = 4L << 30;

  private LargeLakeProcess() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    // SQLite makes every caller wait while it flushes one write, which Table Storage does not.
    boolean inMemory =
        Files.isWritable(IN_MEMORY)
            && Files.getFileStore(IN_MEMORY).getUsableSpace() >= ROOM_FOR_STATE;
    Path state =
        Files.createTempDirectory(inMemory ? IN_MEMORY : bench.newFolder(), "freshet-state-");
    Process child =
        Workbench.command(
                Workbench.JAVA,
                "-Xmx1g",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dfreshet.root=" + Workbench.ROOT,
                "-Djava.io.tmpdir=" + bench.newFolder(),
                "-cp",
                System.getProperty("java.class.path"),
                LargeLake.class.getName(),
                state)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    // A hook also runs when the benchmark is interrupted, which would leave gigabytes in memory.
    Thread cleanUp =
        new Thread(
            () -> {
              child.destroyForcibly().onExit().join();
              TestTable.deleteTree(state);
            });
    Runtime.getRuntime().addShutdownHook(cleanUp);
    child.inputReader(UTF_8).lines().forEach(report::relay);
    int exit = child.waitFor();
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    TestTable.deleteTree(state);

    assertThat(exit).as("the exit code of the large lake's process").isIn(0, OUT_OF_MEMORY);
    report.figure(
        "all of that", exit == 0 ? "it fitted" : "it ran out of memory", "a 1 GiB heap", exit == 0);
  }
}
