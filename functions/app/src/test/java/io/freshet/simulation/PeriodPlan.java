package io.freshet.simulation;

import io.freshet.core.port.StepSizes;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The set-up that a seed of {@link PeriodSimulation} draws.
 *
 * @param base the lake, the instances and the clocks. It has no gates of its own.
 * @param gates the gates as they are before any edit, each after those that it waits for
 */
record PeriodPlan(Plan base, List<PeriodGate> gates) {
  /** Santiago skips midnight itself, and Lord Howe moves its clocks by half an hour. */
  private static final List<String> ZONES =
      List.of("Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe");

  /** The most periods that pass between two storms, since Freshet wakes for each. */
  private static final int LONGEST_GAP = 30;

  static PeriodPlan draw(Dice dice) {
    ZoneId zone = ZoneId.of(dice.among(ZONES));
    Instant season = Instant.parse(dice.oneOf("2026-01-01T00:00:00Z", "2026-07-01T00:00:00Z"));
    Instant change = zone.getRules().nextTransition(season).getInstant();
    List<PeriodGate> gates = recut(drawGates(zone, dice), PeriodGate::cut);
    Cut cut = dice.among(gates).cut();
    Instant aim = dice.oneOf(change, cut.wholeOf(cut.at(change).date()).end());
    Clocks clocks =
        new Clocks(
            Duration.ofSeconds(dice.oneOf(0, 0, 0, 0, 3, 20)),
            Duration.ofSeconds(dice.oneOf(0, 0, 0, 30)),
            Duration.ofSeconds(dice.oneOf(0, 2)));
    return new PeriodPlan(
        new Plan(
            zone,
            aim.minus(Duration.ofMinutes(10)).minus(dice.upTo(reach(gates).dividedBy(2))),
            change,
            List.of(),
            dice.between(2, 3),
            dice.oneOf(Duration.ofMinutes(5), Duration.ofDays(2), Duration.ofDays(2)),
            dice.oneOf(2, 1000, 1000),
            dice.oneOf(StepSizes.USUAL, new StepSizes(Duration.ofSeconds(25), 3, 2)),
            false,
            false,
            dice.chance(0.5),
            false,
            dice.chance(0.4),
            clocks),
        gates);
  }

  /** How far ahead the next storm may lie. */
  static Duration reach(List<PeriodGate> gates) {
    return gates.stream()
        .filter(gate -> gate.cut().every() != null)
        .map(gate -> gate.cut().every().multipliedBy(LONGEST_GAP))
        .reduce(Duration.ofHours(26), (one, other) -> one.compareTo(other) < 0 ? one : other);
  }

  private static List<PeriodGate> drawGates(ZoneId zone, Dice dice) {
    List<PeriodGate> gates = new ArrayList<>();
    int count = dice.oneOf(1, 2, 2, 3);
    for (int number = 1; number <= count; number++) {
      List<String> after =
          switch (number) {
            case 1 -> List.of();
            case 2 -> dice.chance(0.9) ? List.of("g1") : List.of();
            default ->
                gates.get(1).after().isEmpty()
                    ? List.of("g2")
                    : dice.oneOf(List.of("g2"), List.of("g2"), List.of("g1", "g2"));
          };
      List<Drop> files =
          dice.chance(after.isEmpty() ? 0.6 : 0.2) ? List.of(dice.oneOf(Drop.values())) : List.of();
      boolean hasTables = after.isEmpty() ? files.isEmpty() || dice.chance(0.6) : dice.chance(0.3);
      List<String> tables =
          number == 1 ? dice.oneOf(List.of("s1"), List.of("s1", "s2")) : List.of("s3");
      gates.add(
          new PeriodGate(
              "g" + number,
              Cut.draw(zone, dice),
              dice.chance(0.15) ? dice.oneOf(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY) : null,
              dice.chance(0.6),
              dice.chance(0.5),
              hasTables ? tables : List.of(),
              files,
              number < 3 && dice.chance(0.5) ? "v" + number : null,
              after));
    }
    return gates;
  }

  /** Gives each gate the cut that is wished for it, unless it follows a gate with {@code every}. */
  static List<PeriodGate> recut(List<PeriodGate> gates, Function<PeriodGate, Cut> wish) {
    List<PeriodGate> done = new ArrayList<>();
    for (PeriodGate gate : gates) {
      Cut cut =
          done.stream()
              .filter(other -> gate.after().contains(other.name()) && other.cut().every() != null)
              .map(PeriodGate::cut)
              .findFirst()
              .orElseGet(() -> wish.apply(gate));
      done.add(gate.with(cut));
    }
    return List.copyOf(done);
  }

  List<Drop> drops() {
    return gates.stream().flatMap(gate -> gate.files().stream()).distinct().toList();
  }

  String yaml(List<PeriodGate> configured) {
    return base.lakeYaml()
        + "gates:\n"
        + configured.stream().map(PeriodGate::yaml).collect(Collectors.joining())
        + (drops().isEmpty() ? "" : "files:\n")
        + drops().stream().map(Drop::yaml).collect(Collectors.joining());
  }
}
