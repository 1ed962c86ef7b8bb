package io.freshet.bench;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Measures processor time, in seconds. It leaves out Java's compiler, whose work depends on how
 * long the process has run and not on what is being measured.
 */
final class CpuTime {
  /** What some work returned and took. */
  record Spent<T>(T result, double seconds) {}

  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  /** Linux reports a thread's times in hundredths of a second. */
  private static final double TICK = 0.01;

  private CpuTime() {}

  /** Counts all the Java threads of this process, which leaves out the garbage collector too. */
  static <T> Spent<T> of(Work<T> work) throws IOException, InterruptedException {
    Map<Long, Long> before = otherThreads();
    long start = THREADS.getCurrentThreadCpuTime();
    T result = work.run();
    long own = THREADS.getCurrentThreadCpuTime() - start;
    long others =
        otherThreads().entrySet().stream()
            .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
            .sum();
    return new Spent<>(result, (own + others) / 1e9);
  }

  private static Map<Long, Long> otherThreads() {
    long[] ids = THREADS.getAllThreadIds();
    long[] nanos = THREADS.getThreadCpuTime(ids);
    Map<Long, Long> times = new HashMap<>();
    for (int i = 0; i < ids.length; i++) {
      if (nanos[i] >= 0 && ids[i] != Thread.currentThread().getId()) {
        times.put(ids[i], nanos[i]);
      }
    }
    return times;
  }

  /** All that another Java process has used so far. It must keep its compiler's threads alive. */
  static double ofProcess(Process process) throws IOException {
    Path folder = Path.of("/proc", Long.toString(process.pid()));
    long ticks = ticks(Files.readString(folder.resolve("stat")));
    try (Stream<Path> threads = Files.list(folder.resolve("task"))) {
      for (Path thread : threads.toList()) {
        ticks -= compilerTicks(thread);
      }
    }
    return ticks * TICK;
  }

  private static long compilerTicks(Path thread) throws IOException {
    try {
      String stat = Files.readString(thread.resolve("stat"));
      return stat.contains(" CompilerThre") ? ticks(stat) : 0;
    } catch (NoSuchFileException e) {
      // A pool's thread has ended since the listing.
      return 0;
    }
  }

  /**
   * The user and system times are the 12th and 13th fields after the name, which is in brackets.
   */
  private static long ticks(String stat) {
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return Long.parseLong(fields[11]) + Long.parseLong(fields[12]);
  }
}
