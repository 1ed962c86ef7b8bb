package io.freshet.core.rules.landing;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.rules.Steps;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Going through the whole window again is the oracle for the running sum. */
class RunningLandingTest {
  private static final List<String> STEPS =
      List.of(
          "load",
          "load",
          "load",
          "load",
          "load",
          "load",
          "empty",
          "optimize",
          "overwrite",
          "truncate",
          "delete",
          "merge",
          "restore");
  private static final Window DAY =
      new Window(Period.of(LocalDate.of(2026, 3, 3)), Steps.at("00:00"), Steps.at("04:00"));

  static IntStream seeds() {
    return IntStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void itAgreesWithTheWholeWindow(int seed) {
    Random random = new Random(seed);
    LandingRule rule =
        new LandingRule(
            DAY, 30L * random.nextInt(4), random.nextInt(5) == 0, random.nextBoolean(), null);
    List<Commit> commits = new ArrayList<>(List.of(Steps.commit(1, "empty 00:00")));
    List<Instant> reports = new ArrayList<>();
    RunningLanding sum =
        RunningLanding.of(rule, List.copyOf(commits), Map.of(), reports, Instant.MAX);
    int extended = 0;

    for (int minute = 10; minute < 300; minute += 5) {
      for (int left = random.nextInt(3); left > 0; left--) {
        String verb = STEPS.get(random.nextInt(STEPS.size()));
        // Writers' clocks differ, so the times are not in order.
        LocalTime time = LocalTime.MIDNIGHT.plusMinutes(minute - random.nextInt(8));
        commits.add(
            Steps.commit(
                commits.size() + 1,
                verb
                    + " "
                    + time
                    + (verb.equals("restore") ? " to=" + random.nextInt(commits.size()) : "")));
      }
      if (random.nextInt(15) == 0) {
        reports.add(DAY.start().plusSeconds(60L * random.nextInt(minute + 20)));
      }
      List<Commit> all = List.copyOf(commits);
      Instant until = seed % 3 == 0 ? DAY.start().plusSeconds(60L * (minute - 2)) : Instant.MAX;

      Optional<RunningLanding> next = sum.extendedTo(all, reports, until);
      extended += next.isPresent() ? 1 : 0;
      sum = next.orElseGet(() -> RunningLanding.of(rule, all, Map.of(), reports, until));

      assertThat(sum.landing())
          .as("minute %d", minute)
          .isEqualTo(rule.apply(all, Map.of(), reports, until));
    }
    assertThat(extended).isPositive();
  }
}
