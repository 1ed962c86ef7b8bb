package io.freshet.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Prints each figure beside its target. */
final class Report {
  private static final String HOLDS = "ok";
  private static final String MISSED = "MISSED";

  private int targets;
  private int missed;

  void machine() throws IOException {
    String processor =
        Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
            .filter(line -> line.startsWith("model name"))
            .findFirst()
            .map(line -> line.substring(line.indexOf(':') + 2))
            .orElse(System.getProperty("os.arch"));
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    System.out.println(
        format(
            "%d cores of %s, %.0f GiB, Java %s, load average %.1f",
            system.getAvailableProcessors(),
            processor,
            system.getTotalMemorySize() / 0x1p30,
            Runtime.version(),
            system.getSystemLoadAverage()));
  }

  void heading(String name) {
    System.out.println("\n== " + name);
  }

  /** A figure that has a target. */
  void figure(String what, String measured, String target, boolean holds) {
    relay(format("%-7s%s: %s (target: %s)", holds ? HOLDS : MISSED, what, measured, target));
  }

  /** Prints a line of this or another process's report, and counts it if it has a target. */
  void relay(String line) {
    targets += line.startsWith(HOLDS + " ") || line.startsWith(MISSED + " ") ? 1 : 0;
    missed += line.startsWith(MISSED + " ") ? 1 : 0;
    System.out.println(line);
  }

  /** A figure that has none. */
  void note(String what, String measured) {
    System.out.println(format("%-7s%s: %s", "", what, measured));
  }

  /** Returns whether every target holds. */
  boolean conclude() {
    System.out.println(
        format("%nEvery answer was right, and %d of %d targets hold.", targets - missed, targets));
    if (Trial.isOn()) {
      System.out.println(
          format("This was only a trial, since %s or %s is set.", Trial.SIZE, Trial.DELAY));
    }
    return missed == 0;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would need Error Prone's library.
  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
