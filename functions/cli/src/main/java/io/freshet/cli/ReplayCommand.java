package io.freshet.cli;

import static java.util.Objects.requireNonNullElse;

import io.freshet.cli.TextTable.Cell;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.gate.ReplayedDay;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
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
  private static final DateTimeFormatter WEEKDAY =
      DateTimeFormatter.ofPattern("EEE", Locale.ENGLISH);

  @Parameters(paramLabel = "GATE", description = "The gate's name.")
  String name = "";

  @Option(
      names = "--from",
      paramLabel = "DATE",
      description = "The first business date. The default gives 14 days.")
  @Nullable LocalDate from;

  @Option(
      names = "--to",
      paramLabel = "DATE",
      description = "The last business date. The default is the current one.")
  @Nullable LocalDate to;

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
    LocalDate last = requireNonNullElse(to, gate.today(assessment.asOf()));
    LocalDate first = requireNonNullElse(from, last.minusDays(USUAL_DAYS - 1));
    List<ReplayedDay> days = freshet.history().replay(gate, first, last, assessment);
    GateStatus today = freshet.gates().status(gate, gate.today(assessment.asOf()), assessment);
    today.decision().sources().stream()
        .filter(source -> source.problem() != null)
        .forEach(source -> main.terminal.warn(source.id() + " is unknown. " + source.problem()));
    long counted = days.stream().filter(ReplayedDay::counts).count();
    long onTime = days.stream().filter(ReplayedDay::isOnTime).count();
    if (json) {
      main.terminal.println(json(gate, days, counted, onTime));
    } else {
      print(gate, days, counted, onTime);
    }
    return Main.DONE;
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
                        .text("date", day.date().toString())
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

  private void print(GateConfig gate, List<ReplayedDay> days, long counted, long onTime) {
    DateTimeFormatter local =
        DateTimeFormatter.ofPattern("EEE HH:mm", Locale.ENGLISH).withZone(gate.calendar().zone());
    TextTable table = new TextTable("DATE", "STATE", "OPENED", "LAST SOURCE, OR WHY NOT");
    for (ReplayedDay day : days) {
      String why =
          switch (day.state()) {
            case READY -> requireNonNullElse(day.lastSource(), "");
            case CLOSED -> "";
            case UNKNOWN -> "aged out or unreadable: " + Words.list(day.missing());
            case WAITING, MISSED ->
                day.missing().isEmpty() ? "not yet quiet" : "no load: " + Words.list(day.missing());
          };
      table.add(
          Cell.of(day.date() + " " + WEEKDAY.format(day.date())),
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
          onTime + " of " + Words.count(counted, "day") + " (" + 100 * onTime / counted + "%).";
      rate = (gate.deadline() == null ? "Opened on " : "On time on ") + share;
    }
    main.terminal.println("\n" + rate + " Times are in " + gate.calendar().zoneName() + ".");
  }
}
