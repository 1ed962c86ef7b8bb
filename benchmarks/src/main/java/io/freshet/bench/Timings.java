package io.freshet.bench;

import static io.freshet.bench.Report.format;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Repeated measurements of one thing, in seconds. */
final class Timings {
  private final List<Double> sorted = new ArrayList<>();

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  void add(double seconds) {
    sorted.add(seconds);
    Collections.sort(sorted);
  }

  /** The least time that this share of the measurements did not exceed. */
  double percentile(int percent) {
    return sorted.get(Math.max(0, (sorted.size() * percent + 99) / 100 - 1));
  }

  double median() {
    return percentile(50);
  }

  /** For a few long runs. */
  String inSeconds() {
    return format(
        "%.2f s (median of %d, %.2f to %.2f)",
        median(), sorted.size(), percentile(0), percentile(100));
  }

  /** For the processor time of something short. */
  String asCpu() {
    return format(
        "%.2f ms of CPU (median of %d, half within %.2f to %.2f)",
        1000 * median(), sorted.size(), 1000 * percentile(25), 1000 * percentile(75));
  }

  /** For many short ones. */
  String inMillis() {
    return format(
        "99%% within %.0f ms (median %.0f, worst %.0f, of %,d)",
        1000 * percentile(99), 1000 * median(), 1000 * percentile(100), sorted.size());
  }
}
