package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.service.gate.ReplayedDay;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReplayTest extends GateRig {
  private static final LocalDate FIRST = LocalDate.of(2026, 3, 26);
  private static final int DAYS = 6;

  private List<ReplayedDay> replay(LocalDate from, LocalDate to) {
    return freshet
        .history()
        .replay(
            freshet.config().gates().get(0),
            Period.of(from),
            Period.of(to),
            freshet.assessor().current());
  }

  @Test
  void eachDaySaysWhenItOpenedAndWhoWasLast() {
    bothLand("03-02 02:00");
    a.append(at("03-03 01:00")).append(at("03-04 08:00")).append(at("03-05 01:00"));
    b.append(at("03-03 03:00")).append(at("03-04 01:00"));
    a.checkpoint().cleanBelow(1);
    startGate("shadow: true; holidays: [2026-03-06]");
    passAt("03-07 03:00");
    lakeCalls.take();
    stateCalls.take();

    assertThat(
            replay(LocalDate.of(2026, 3, 2), LocalDate.of(2026, 3, 7)).stream()
                .map(
                    day ->
                        day.state()
                            + " "
                            + day.late()
                            + " "
                            + day.missing()
                            + " "
                            + day.lastSource()))
        .containsExactly(
            "UNKNOWN false [sales.dbo.a] null",
            "READY false [] " + B,
            "READY true [] " + A,
            "MISSED true [sales.dbo.b] null",
            "CLOSED false [] null",
            "WAITING false [sales.dbo.a, sales.dbo.b] null");
    assertThat(Stream.concat(lakeCalls.take().stream(), stateCalls.take().stream()))
        .noneMatch(call -> call.matches("(put|create|rename|delete).*"));
  }

  static IntStream seeds() {
    return IntStream.range(0, 60);
  }

  /** The days cross the change to summer time. Events are lost, repeated, delayed and shuffled. */
  @ParameterizedTest
  @MethodSource("seeds")
  void replayAndLiveOperationAgree(int seed) {
    Random random = new Random(seed);
    Instant start = at("03-25 18:00");
    clock.set(start);
    startGate(
        Stream.of(
                "quietFor: 3h",
                "optional: {sales.dbo.b: 02:30}",
                "require: any",
                "minRows: 15",
                "acceptDeletes: true",
                "acceptEmptyWrites: true",
                "days: [mon, tue, thu, fri]",
                "carryOver: true",
                "publish: rename")
            .filter(key -> random.nextInt(3) == 0)
            .collect(Collectors.joining("; ")));
    pass();
    List<Runnable> events = new ArrayList<>();
    for (int hour = 1; hour <= 24 * (DAYS + 1); hour++) {
      Instant now = start.plus(Duration.ofHours(hour));
      for (String name : List.of("a", "b")) {
        if (random.nextInt(7) == 0) {
          long version =
              commitSomething(
                  name.equals("a") ? a : b, now.minusSeconds(random.nextInt(3_600)), random);
          events.addAll(Collections.nCopies(random.nextInt(3), () -> announce(name, version)));
        }
      }
      clock.set(now);
      Collections.shuffle(events, random);
      while (!events.isEmpty() && random.nextBoolean()) {
        events.remove(0).run();
      }
      if (hour % 12 == 0) {
        pass();
      }
      drain();
    }

    for (ReplayedDay day : replay(FIRST, FIRST.plusDays(DAYS - 1))) {
      JsonNode live = get("gates/morning?date=" + day.period().date());
      String readyAt = day.readyAt() == null ? "" : Times.wire(day.readyAt());
      assertThat(
              List.of(
                  live.path("state").asText(),
                  live.path("late").asBoolean(),
                  texts(live.path("missing")),
                  live.path("readyAt").asText()))
          .as("%s", day)
          .isEqualTo(List.of(Words.wire(day.state()), day.late(), day.missing(), readyAt));
      assertThat(markers().contains(day.period().date() + ".json"))
          .isEqualTo(day.readyAt() != null);
    }
  }

  private static long commitSomething(TestTable table, Instant time, Random random) {
    return (switch (random.nextInt(7)) {
          case 0 -> table.optimize(time);
          case 1 -> table.delete(time);
          case 2 -> table.commit(time, "WRITE");
          case 3 -> table.overwrite(time);
          default -> table.append(time);
        })
        .version();
  }
}
