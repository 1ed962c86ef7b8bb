package io.freshet.bench;

import java.time.Duration;
import java.util.Optional;

/** The settings that make a benchmark small enough to try. Its figures then prove nothing. */
final class Trial {
  static final String SIZE = "BENCH_SIZE";
  static final String DELAY = "BENCH_DELAY_MS";

  private Trial() {}

  /** The number that a benchmark grows with, such as its tables, commits or gates. */
  static int size(int full) {
    return setting(SIZE).orElse(full);
  }

  /** How often something is measured. A trial of another size does a tenth as much. */
  static int repeats(int full) {
    return setting(SIZE).isPresent() ? (full + 9) / 10 : full;
  }

  /** The time that a request to storage takes, in the benchmarks that wait for it. */
  static Duration delay() {
    return Duration.ofMillis(setting(DELAY).orElse(20));
  }

  static boolean isOn() {
    return setting(SIZE).isPresent() || setting(DELAY).isPresent();
  }

  private static Optional<Integer> setting(String name) {
    return Optional.ofNullable(System.getenv(name)).map(Integer::valueOf);
  }
}
