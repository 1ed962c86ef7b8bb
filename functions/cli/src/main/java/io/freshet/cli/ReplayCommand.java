package io.freshet.cli;

import static java.util.Objects.requireNonNullElse;

import io.freshet.cli.TextTable.Cell;
import io.freshet.core.Freshet;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Periods;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.gate.ReplayedDay;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description = "Show when a gate would have opened on past days. Writes nothing.")
final class ReplayCommand extends Subcommand {
  private static final int USUAL_DAYS = 14;
  private static final int USUAL_DAYS_IN_PARTS = 2;
  private static final DateTimeFormatter WEEKDAY =
      DateTimeFormatter.ofPattern("EEE", Locale.ENGLISH);

  @Parameters(paramLabel = "GATE", description = "The gate's name.")
  String name = "";

  @Option(
      names = "--from",
      paramLabel = "DATE",
      description =
          "The first business date or period. The default gives 14 days, 3 dates with onlyOn, or 2"
              + " days for a gate with every.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "DATE",
      description = "The last business date or period. The default is the current one.")
  @Nullable String to;

  @Mixin final ConfigOption config = new ConfigOption();
  @Mixin final StateOption state = new StateOption();
  @Mixin final ClockOption clock = new ClockOption();

  @Override
  public Integer call() {
    Config loaded = config.load(null, main);
    GateConfig gate =
        loaded.gate(name).orElseThrow(() -> new FreshetException(loaded.noSuchGate(name)));
    Freshet freshet =
        main.oneOff(loaded, state.copyOfReports(config.stateFolder(), main, clock.still()), clock);
    Assessment assessment = main.readLakes(freshet);
    if (!LakeOptions.reportUnreachable(assessment, main.terminal)) {
      return Main.CANNOT_RUN;
    }
    Periods periods = gate.periods();
    Instant now = assessment.asOf();
    Period last =
        to == null
            ? periods.at(now)
            : period("--to", to, periods, date -> periods.latestOf(date, now));
    Period first =
        from == null
            ? periods.firstOf(usualStart(gate, last.date()))
            : period("--from", from, periods, periods::firstOf);
    List<ReplayedDay> days = freshet.history().replay(gate, first, last, assessment);
    GateStatus today = freshet.history().gates().status(gate, gate.current(now), assessment);
    today.decision().sources().stream()
        .filter(source -> source.problem() != null)
        .forEach(source -> main.terminal.warn(source.id() + " is unknown. " + source.problem()));
    today.warnings().forEach(main.terminal::warn);
    long counted = days.stream().filter(ReplayedDay::counts).count();
    long onTime = days.stream().filter(ReplayedDay::isOnTime).count();
    if (json) {
      main.terminal.println(json(gate, days, counted, onTime));
    } else {
      print(gate, days, counted, onTime);
    }
    return Main.DONE;
  }

  private static Period period(
      String option, String text, Periods periods, Function<LocalDate, Period> ofDate) {
    return text.matches("(?i).*\\dT.*")
        ? periods.parse(option, text)
        : ofDate.apply(Times.parseDate(option, text));
  }

  private static Fields json(GateConfig gate, List<ReplayedDay> days, long counted, long onTime) {
    Fields body =
        new Fields()
            .text("gate", gate.name())
            .objects(
                "days",
                days,
                day ->
                    new Fields()
                        .text("date", day.period().date().toString())
                        .text("period", day.period().id())
                        .word("state", day.state())
                        .flag("late", day.late())
                        .texts("missing", day.missing())
                        .time("readyAt", day.readyAt())
                        .text("lastSource", day.lastSource()))
            .number("daysCounted", counted)
            .number("daysOnTime", onTime);
    if (counted > 0) {
      body.node().put("onTimeRate", (double) onTime / (double) counted);
    }
    return body;
  }

  private static String whyShut(GateConfig gate, ReplayedDay day) {
    if (day.missing().isEmpty()) {
      return gate.waits().longestQuiet().isZero() ? "too early" : "not yet quiet";
    }
    return day.causes().isEmpty() && gate.after().isEmpty()
        ? "no load: " + Words.list(day.missing())
        : "lacks "
            + Words.list(day.missing())
            + day.causes().stream().findFirst().map(". "::concat).orElse("");
  }

  /** A gate that opens rarely goes back to its third last date. */
  private static LocalDate usualStart(GateConfig gate, LocalDate last) {
    LocalDate recent = last.minusDays((gate.isDaily() ? USUAL_DAYS : USUAL_DAYS_IN_PARTS) - 1);
    BusinessCalendar calendar = gate.calendar();
    return calendar.onlyOn().isEmpty() || !gate.isDaily()
        ? recent
        : Collections.max(
            List.of(
                last.minusYears(1),
                Collections.min(
                    List.of(
                        recent,
                        calendar.previousOpen(
                            calendar.previousOpen(calendar.previousOpen(last)))))));
  }

  private void print(GateConfig gate, List<ReplayedDay> days, long counted, long onTime) {
    DateTimeFormatter local =
        DateTimeFormatter.ofPattern("EEE HH:mm", Locale.ENGLISH).withZone(gate.calendar().zone());
    TextTable table =
        new TextTable(
            gate.isDaily() ? "DATE" : "PERIOD", "STATE", "OPENED", "LAST SOURCE, OR WHY NOT");
    for (ReplayedDay day : days) {
      if (day.state() == ReplayedDay.State.CLOSED && !gate.calendar().onlyOn().isEmpty()) {
        continue;
      }
      String why =
          switch (day.state()) {
            case READY -> requireNonNullElse(day.lastSource(), "");
            case CLOSED -> "";
            case UNKNOWN -> "aged out or unreadable: " + Words.list(day.missing());
            case WAITING, MISSED -> whyShut(gate, day);
          };
      table.add(
          Cell.of(day.period() + (gate.isDaily() ? " " + WEEKDAY.format(day.period().date()) : "")),
          day.state() == ReplayedDay.State.CLOSED
              ? new Cell("closed", Terminal.Tone.DIM)
              : ResultTables.state(Words.wire(day.state()), day.late(), day.readyAt() != null),
          Cell.of(day.readyAt() == null ? null : local.format(day.readyAt())),
          Cell.of(why));
    }
    table.print(main.terminal);
    String rate = "No day can be counted.";
    if (counted > 0) {
      String share =
          onTime
              + " of "
              + Words.count(counted, gate.isDaily() ? "day" : "period")
              + " ("
              + 100 * onTime / counted
              + "%).";
      rate = (gate.deadline() == null ? "Opened on " : "On time on ") + share;
    }
    main.terminal.println("\n" + rate + " Times are in " + gate.calendar().zoneName() + ".");
  }
}
