package io.freshet.simulation;

import io.freshet.core.port.StepSizes;
import io.freshet.testkit.TestEvents;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The set-up that a seed draws.
 *
 * @param clockChange when daylight saving starts or ends, a day or two into the run
 * @param gates the gates as they are before any edit
 * @param interval what passes are told of the time between them, and so how long facts are trusted
 * @param batch how many tables one invocation of a pass reads
 * @param steps how much work is done before progress is stored
 * @param streams whether a source gets long runs of small commits
 * @param controls whether people hold, release, force and signal again
 * @param edits whether people edit the gates
 */
record Plan(
    ZoneId zone,
    Instant start,
    Instant clockChange,
    List<Gate> gates,
    int instances,
    Duration interval,
    int batch,
    StepSizes steps,
    boolean streams,
    boolean drops,
    boolean prunes,
    boolean controls,
    boolean edits,
    Clocks clocks) {

  static final List<String> SOURCES = List.of("s1", "s2", "s3");

  /** In Santiago it is midnight itself that is skipped. */
  private static final List<String> ZONES =
      List.of("Europe/Berlin", "America/New_York", "America/Santiago");

  /** A gate that asks for a partition needs a source that has one, so s1 then does. */
  List<Table> tables(Dice dice) {
    boolean asked = gates.stream().anyMatch(gate -> gate.partitionOffset() != null);
    return List.of(
        table(dice, "s1", asked || dice.chance(0.4)),
        table(dice, "s2", dice.chance(0.4)),
        table(dice, "s3", dice.chance(0.4)),
        table(dice, "v1", false, "s1", "s2"),
        table(dice, "v2", false, "v1", "s3"));
  }

  private Table table(Dice dice, String name, boolean partitioned, String... sources) {
    return new Table(
        name,
        List.of(sources),
        dice.oneOf(Table.Engine.values()),
        partitioned,
        dice.eitherWay(clocks.writers()));
  }

  static Plan draw(Dice dice) {
    ZoneId zone = ZoneId.of(dice.among(ZONES));
    Instant season = Instant.parse(dice.oneOf("2026-01-01T00:00:00Z", "2026-07-01T00:00:00Z"));
    Instant change = zone.getRules().nextTransition(season).getInstant();
    List<Gate> gates =
        IntStream.rangeClosed(1, dice.oneOf(1, 1, 1, 2))
            .mapToObj(number -> Gate.draw("g" + number, zone, dice))
            .toList();
    return new Plan(
        zone,
        change.minus(Duration.ofHours(2)).minus(dice.upTo(Duration.ofHours(40))),
        change,
        gates,
        dice.between(2, 3),
        dice.oneOf(Duration.ofMinutes(5), Duration.ofDays(2), Duration.ofDays(2)),
        dice.oneOf(2, 3, 1000, 1000),
        dice.oneOf(
            StepSizes.USUAL,
            new StepSizes(Duration.ofSeconds(25), 3, 2),
            new StepSizes(Duration.ofSeconds(1), 1, 3)),
        dice.chance(0.25),
        dice.chance(0.7),
        dice.chance(0.5),
        dice.chance(0.35),
        dice.chance(0.35),
        Clocks.draw(dice));
  }

  /** The part of a config that has no gates and no receivers. */
  String lakeYaml() {
    return """
    timeZone: %s
    retention: %d days
    lakes:
      sales:
        url: %s
    views:
      sales.dbo.v1: {sources: [sales.dbo.s1, sales.dbo.s2]}
      sales.dbo.v2: {sources: [sales.dbo.v1, sales.dbo.s3]}
    """
        .formatted(zone, prunes ? 2 : 90, TestEvents.ADLS_URL);
  }

  String yaml(List<Gate> configured) {
    return lakeYaml()
        + """
        notify:
          hook: {type: webhook, url: "http://127.0.0.1/hook", secret: "${SECRET}", kinds: [gate, verdict, incident]}
          chat: {type: slack, url: "${CHAT}", kinds: [gate]}
        gates:
        """
        + configured.stream().map(Gate::yaml).collect(Collectors.joining());
  }
}
