package io.freshet.simulation;

import static io.freshet.simulation.Bugs.lake;
import static io.freshet.simulation.Bugs.misreading;
import static io.freshet.simulation.Bugs.misstoring;

import io.freshet.core.port.FileInfo;
import io.freshet.core.port.Ports;
import io.freshet.simulation.Trace.Promise;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Bugs that are planted for {@link PeriodSimulation}, to show that its model notices each. One in
 * the calendar or the rules is planted as a config that differs from the model's.
 */
enum PeriodPlant {
  NONE(null, plan -> true, ports -> ports),

  THE_CLOCKS_NEVER_CHANGE(
      Promise.NO_FALSE_MARKER,
      plan -> plan.base().zone().getId().equals("Europe/Berlin"),
      "Europe/Berlin",
      "Etc/GMT-1"),

  A_PERIOD_IS_TWICE_AS_LONG(
      Promise.MARKER_ONCE_LANDED,
      plan -> plan.yaml(plan.gates()).contains("every: 60m"),
      "every: 60m",
      "every: 120m"),

  ANY_FILE_OF_THE_MONTH_WILL_DO(
      Promise.NO_FALSE_MARKER, plan -> needsOnly(plan, Drop.RATES), "yyyyMMdd", "yyyyMM"),

  A_GATE_IS_DONE_BEFORE_ITS_VIEW(
      Promise.NO_FALSE_MARKER, PeriodPlant::awaitsAView, ", views: [sales.dbo.v1]", ""),

  A_COMPACTION_CONFIRMS_A_GATE(
      Promise.NO_FALSE_MARKER,
      plan -> awaitsAView(plan) && plan.gates().get(0).tables().isEmpty(),
      ports -> misreading(Plant.A_COMPACTION_IS_TAKEN_FOR_A_CHANGE.in(ports), "OPTIMIZE", "WRITE")),

  A_CONFIRMATION_IS_NOT_STORED(
      Promise.MARKER_ONCE_LANDED,
      PeriodPlant::awaitsAView,
      ports -> misstoring(ports, "\"confirmedAt\":\"[^\"]*\",", "")),

  AN_EMPTY_FILE_HAS_A_SIZE(
      Promise.NO_FALSE_MARKER,
      PeriodPlant::listsFiles,
      ports -> mislisting(ports, file -> new FileInfo(1, file.modified(), file.tag()))),

  A_LISTING_FINDS_ONLY_EMPTY_FILES(
      Promise.MARKER_ONCE_LANDED,
      PeriodPlant::listsFiles,
      ports -> mislisting(ports, file -> new FileInfo(0, file.modified(), file.tag()))),

  A_GROWING_FILE_IS_TAKEN_FOR_WHOLE(
      Promise.NO_FALSE_MARKER,
      plan -> !plan.drops().isEmpty() && plan.base().clocks().instances().isZero(),
      ports -> misstoring(ports, ",\"unsettledSince\":\"[^\"]*\"", "")),

  A_REMOVED_FILE_STILL_COUNTS(
      Promise.NO_FALSE_MARKER,
      plan -> needsOnly(plan, Drop.RATES) || needsOnly(plan, Drop.BUDGET),
      ports -> misstoring(ports, "\"gone\":true", "\"gone\":false")),

  AN_EDITED_GATE_IS_NOT_NEW(
      Promise.NO_FALSE_MARKER,
      plan -> plan.base().edits() && (needsOnly(plan, Drop.RATES) || needsOnly(plan, Drop.BUDGET)),
      ports -> misstoring(ports, "firstSeen\":\"2026", "firstSeen\":\"2016")),

  FORMER_PERIODS_MARKERS_ARE_FORGOTTEN(
      Promise.NO_LOAD_FOR_TWO_DATES,
      plan ->
          plan.base().edits()
              && plan.gates().get(0).files().isEmpty()
              && PeriodPlan.reach(plan.gates()).toHours() >= 24,
      Plant.OTHER_DATES_MARKERS_ARE_FORGOTTEN::in),

  A_LOST_UPLOAD_IS_TAKEN_FOR_DONE(
      Promise.FEED_IS_COMPLETE,
      plan -> plan.gates().size() == 1 && !plan.gates().get(0).renames(),
      Plant.A_LOST_UPLOAD_IS_TAKEN_FOR_DONE::in),

  A_PERIODS_MARKER_IS_NOT_RECORDED(
      Promise.AT_MOST_ONE_MARKER,
      plan -> plan.gates().stream().allMatch(gate -> !gate.renames() && gate.cut().every() != null),
      ports -> misstoring(ports, "\"publishedAt\":", "\"leaseUntil\":"));

  /** What the model should find broken, on some seed. */
  final Promise breaks;

  /** The plans under which it can show, so that the search wastes no time on others. */
  final Predicate<PeriodPlan> showsUnder;

  private final UnaryOperator<Ports> inPorts;
  private final UnaryOperator<String> inConfig;

  PeriodPlant(Promise breaks, Predicate<PeriodPlan> showsUnder, UnaryOperator<Ports> inPorts) {
    this(breaks, showsUnder, inPorts, yaml -> yaml);
  }

  PeriodPlant(Promise breaks, Predicate<PeriodPlan> showsUnder, String meant, String deployed) {
    this(breaks, showsUnder, ports -> ports, yaml -> yaml.replace(meant, deployed));
  }

  PeriodPlant(
      Promise breaks,
      Predicate<PeriodPlan> showsUnder,
      UnaryOperator<Ports> inPorts,
      UnaryOperator<String> inConfig) {
    this.breaks = breaks;
    this.showsUnder = showsUnder;
    this.inPorts = inPorts;
    this.inConfig = inConfig;
  }

  Ports in(Ports ports) {
    return inPorts.apply(ports);
  }

  String inConfig(String yaml) {
    return inConfig.apply(yaml);
  }

  private static boolean awaitsAView(PeriodPlan plan) {
    return plan.gates().get(0).view() != null
        && plan.gates().stream().anyMatch(gate -> gate.after().contains("g1"));
  }

  private static boolean needsOnly(PeriodPlan plan, Drop drop) {
    PeriodGate first = plan.gates().get(0);
    return first.tables().isEmpty() && first.files().contains(drop);
  }

  private static boolean listsFiles(PeriodPlan plan) {
    return plan.drops().contains(Drop.RATES) || plan.drops().contains(Drop.ORDERS);
  }

  /** Changes what a listing says of each file. */
  private static Ports mislisting(Ports ports, UnaryOperator<FileInfo> change) {
    return lake(
        ports,
        (real, method, with, proceed) -> {
          if (!method.equals("describeAll")) {
            return proceed.get();
          }
          Map<Object, FileInfo> wrong = new TreeMap<>();
          ((Map<?, ?>) proceed.get())
              .forEach((name, file) -> wrong.put(name, change.apply((FileInfo) file)));
          return wrong;
        });
  }
}
