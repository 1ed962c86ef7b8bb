package io.freshet.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodSimulationTest {
  private static final String USUAL_SEEDS = "11-40";
  private static final Seeds.Story STORY = PeriodSimulation.with(PeriodPlant.NONE);

  @Test
  void everyPromiseHolds() {
    String range = System.getProperty("simulation.seeds", USUAL_SEEDS);

    Seeds seeds = Seeds.requirePassing(STORY, range);

    if (range.equals(USUAL_SEEDS)) {
      // A simulation that has stopped reaching these would pass for nothing.
      assertThat(seeds.counts)
          .containsKeys(
              "markers put",
              "markers renamed",
              "markers owed",
              "markers owed by events alone",
              "markers for a whole date",
              "markers for a part of a short day",
              "markers for a part of a long day",
              "markers for a leftover",
              "markers on a dated file",
              "markers on an undated file",
              "markers after a ready gate",
              "markers after a confirmed gate",
              "markers after a closed gate",
              "markers for a chain that ended late",
              "markers after an edit of the periods",
              "periods announced",
              "files that grow",
              "files left empty",
              "files removed",
              "files under a temporary name",
              "commits DELETE_ALL",
              "kills",
              "messages lost");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 3})
  void aSeedRepeatsCallForCall(long seed) {
    List<String> first = STORY.play(seed, Trace.Detail.READS_TOO).lines;

    assertThat(STORY.play(seed, Trace.Detail.READS_TOO).lines)
        .hasSizeGreaterThan(500)
        .isEqualTo(first);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void aPlantedBugIsCaught(PeriodPlant plant) {
    Seeds.Story planted = PeriodSimulation.with(plant);

    assertThat(
            LongStream.rangeClosed(1, 600)
                .filter(seed -> plant.showsUnder.test(PeriodPlan.draw(new Dice(seed))))
                .filter(
                    seed ->
                        planted
                            .play(seed, Trace.Detail.NONE)
                            .breach()
                            .filter(breach -> breach.promise() == plant.breaks)
                            .isPresent())
                // A seed that fails without the bug would show nothing about it.
                .anyMatch(seed -> STORY.play(seed, Trace.Detail.NONE).breach().isEmpty()))
        .as("Some seed shows that it breaks %s", plant.breaks)
        .isTrue();
  }
}
