package io.freshet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs a range of seeds, such as {@code 1-300}, or one, such as {@code 17}. */
final class Seeds {
  private static final int LINES_SHOWN = 150;

  final Map<Long, Trace.Breach> failed = new TreeMap<>();
  final Map<String, Long> counts = new TreeMap<>();

  /** Plays one seed of a simulation. */
  interface Story {
    Trace play(long seed, Trace.Detail detail);
  }

  private Seeds() {}

  static Seeds run(Story story, String range) {
    String[] ends = range.split("-");
    Seeds seeds = new Seeds();
    for (long seed = Long.parseLong(ends[0]);
        seed <= Long.parseLong(ends[ends.length - 1]);
        seed++) {
      Trace trace = story.play(seed, Trace.Detail.NONE);
      trace.counts.forEach((what, count) -> seeds.counts.merge(what, count, Long::sum));
      if (trace.breach().isPresent()) {
        seeds.failed.put(seed, trace.breach().get());
      }
    }
    return seeds;
  }

  /** Runs a range, and fails with the story of the first seed that breaks a promise. */
  static Seeds requirePassing(Story story, String range) {
    Seeds seeds = run(story, range);
    assertThat(seeds.failed.keySet())
        .withFailMessage(
            () ->
                "These seeds fail: %s%n%s"
                    .formatted(
                        seeds.failed.keySet(),
                        explain(story, seeds.failed.keySet().iterator().next())))
        .isEmpty();
    return seeds;
  }

  /** Plays a seed again, and tells how it ended. */
  static String explain(Story story, long seed) {
    List<String> lines = story.play(seed, Trace.Detail.WRITES).lines;
    return "Seed %d fails. Run it alone with -Dsimulation.seeds=%d.%n%s%n...%n%s"
        .formatted(
            seed,
            seed,
            lines.get(0),
            String.join(
                "\n", lines.subList(Math.max(1, lines.size() - LINES_SHOWN), lines.size())));
  }

  /**
   * Prints the counts and failures of a range, or every call of a single seed. With {@code periods}
   * after it, the seeds are those of {@link PeriodSimulation}.
   */
  public static void main(String[] arguments) {
    String range = arguments[0];
    Story story =
        List.of(arguments).contains("periods")
            ? PeriodSimulation.with(PeriodPlant.NONE)
            : Simulation.with(Plant.NONE);
    if (!range.contains("-")) {
      story.play(Long.parseLong(range), Trace.Detail.READS_TOO).lines.forEach(System.out::println);
    }
    Seeds seeds = run(story, range);
    System.out.println(seeds.counts);
    seeds.failed.forEach((seed, breach) -> System.out.println("Seed " + seed + ": " + breach));
    System.exit(seeds.failed.isEmpty() ? 0 : 1);
  }
}
