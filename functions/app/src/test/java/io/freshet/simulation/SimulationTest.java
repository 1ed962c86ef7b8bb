package io.freshet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
  private static final String USUAL_SEEDS = "1-200";

  @Test
  void everyPromiseHolds() {
    String range = System.getProperty("simulation.seeds", USUAL_SEEDS);

    Seeds seeds = Seeds.requirePassing(Simulation.with(Plant.NONE), range);

    if (range.equals(USUAL_SEEDS)) {
      // A simulation that has stopped reaching these would pass for nothing.
      assertThat(seeds.counts)
          .containsKeys(
              "markers put",
              "markers renamed",
              "markers timed exactly",
              "markers owed",
              "markers forced",
              "markers signalled again",
              "control HOLD DONE",
              "control RELEASE DONE",
              "edits",
              "retries",
              "commits RESTORE",
              "commits TRUNCATE",
              "commits MERGE_DELETE",
              "commits REPLACE_PARTITION",
              "commits with deletion vectors",
              "sources AWAITED",
              "sources UPDATED",
              "batches of a pass",
              "call REPLY_IS_LOST",
              "kills",
              "cuts at the time limit",
              "streamed commits",
              "crawls",
              "passes resumed",
              "drops",
              "cleanups",
              "messages lost",
              "notifications",
              "storms with no message lost",
              "verdicts STALE",
              "verdicts UNKNOWN");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void aSeedRepeatsCallForCall(long seed) {
    List<String> first = Simulation.run(seed, Plant.NONE, Trace.Detail.READS_TOO).lines;

    assertThat(Simulation.run(seed, Plant.NONE, Trace.Detail.READS_TOO).lines)
        .hasSizeGreaterThan(500)
        .isEqualTo(first);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void aPlantedBugIsCaughtAndExplained(Plant plant) {
    long seed =
        LongStream.rangeClosed(1, 2_000)
            .filter(any -> plant.showsUnder.test(Plan.draw(new Dice(any))))
            .filter(
                any ->
                    Simulation.run(any, plant, Trace.Detail.NONE)
                        .breach()
                        .filter(breach -> breach.promise() == plant.breaks)
                        .isPresent())
            .findFirst()
            .orElseThrow(() -> new AssertionError("No seed shows that it breaks " + plant.breaks));

    assertThat(Seeds.explain(Simulation.with(plant), seed))
        .contains("Seed " + seed, plant.breaks + ": ");
  }
}
