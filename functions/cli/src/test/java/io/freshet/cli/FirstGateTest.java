package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code init} makes of tables that load at different rates, judged by a replay. */
class FirstGateTest {
  private static final Instant END = Instant.parse("2026-03-20T12:00:00Z");

  @TempDir Path folder;

  private void loads(String name, String first, Duration pause, Predicate<Instant> when) {
    List<Instant> times =
        Stream.iterate(
                Instant.parse("2026-" + first + ":00Z"), END::isAfter, time -> time.plus(pause))
            .filter(when)
            .toList();
    TestTable table = new TestTable(folder.resolve("l/" + name)).create(times.get(0));
    times.stream().skip(1).forEach(table::append);
  }

  private String init() throws IOException {
    assertThat(
            Run.of(
                    "init",
                    folder.resolve("l"),
                    "--output",
                    folder.resolve("f.yaml"),
                    "--time-zone",
                    "UTC",
                    "--now",
                    END)
                .exit())
        .isZero();
    return Files.readString(folder.resolve("f.yaml"));
  }

  private String replay(String gate, String from) {
    return Run.of(
            "replay", gate, "--config", folder.resolve("f.yaml"), "--from", from, "--now", END)
        .out();
  }

  @Test
  void aMixedLakeGetsOneDailyGateThatIsAlwaysOnTime() throws IOException {
    Duration day = Duration.ofDays(1);
    loads("orders", "01-01T04:00", day, time -> true);
    loads(
        "ledger",
        "01-01T04:30",
        day,
        time -> time.atZone(ZoneOffset.UTC).getDayOfWeek().getValue() <= 5);
    loads("budget", "01-01T04:10", day, time -> time.atZone(ZoneOffset.UTC).getDayOfMonth() == 18);
    loads("countries", "01-03T15:00", Duration.ofDays(41), time -> true);
    loads(
        "stopped",
        "02-20T00:00",
        Duration.ofHours(2),
        Instant.parse("2026-03-09T00:00:00Z")::isAfter);
    loads("trades", "03-10T00:05", Duration.ofHours(1), time -> true);
    loads("clicks", "03-13T23:00", Duration.ofMinutes(10), time -> true);

    assertThat(init())
        .contains(
            "l.budget: 18",
            "l.ledger: [mon, tue, wed, thu, fri]",
            "l.trades: 120m  # hourly",
            "l.clicks: 20m  # streaming",
            "#   l.countries")
        .doesNotContain("- l.countries");
    assertThat(replay("daily", "2026-03-14")).contains("On time on 7 of 7 days");
  }

  @Test
  void aLakeOfMonthlyTablesGetsAGateThatIsClosedOnOtherDays() throws IOException {
    loads(
        "budget",
        "01-01T16:00",
        Duration.ofDays(1),
        time -> time.atZone(ZoneOffset.UTC).getDayOfMonth() == 18);

    assertThat(init()).contains("l.budget: 18");
    assertThat(replay("daily", "2026-02-01")).contains("Opened on 2 of 2 days");
  }

  @Test
  void aLakeOfHourlyFeedsGetsAnHourlyGate() throws IOException {
    loads("trades", "03-17T00:05", Duration.ofHours(1), time -> true);
    loads("quotes", "03-17T00:17", Duration.ofHours(1), time -> true);

    assertThat(init()).contains("every: 1h", "deadline: 30m");
    assertThat(replay("intraday", "2026-03-19")).contains("On time on 36 of 36 periods");
  }

  @ParameterizedTest
  @CsvSource({"staus, freshet status?", "deploy, ''", "list, ''", "replya, freshet replay?"})
  void aCommandIsSuggestedOnlyIfItIsNear(String typed, String suggested) {
    Run run = Run.of(typed);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(
            run.err()
                .lines()
                .filter(line -> line.startsWith("Did you mean"))
                .map(line -> line.split(": ")[1])
                .findFirst()
                .orElse(""))
        .isEqualTo(suggested);
  }
}
