package io.freshet.bench;

import static io.freshet.bench.Report.format;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Compares the cost of an event, with all the work that follows, on a gate's source that has few
 * commits in the day's window and on one that has many. Two instances take turns, so that the
 * compiler and the machine's load treat them alike.
 */
final class BusySource {
  private static final int TABLES = 1_000;
  private static final int FEW = 100;
  private static final int WARM_UP_ROUNDS = Trial.repeats(15);
  private static final int ROUNDS = Trial.repeats(15);

  /** A round's first events are not measured, since its source may be new to the instance. */
  private static final int LEAD_IN = 2;

  private static final int EVENTS = 20;

  /** The commits of a source are spread over this much of the twelve hours before noon. */
  private static final Duration SPREAD = Duration.ofHours(11);

  private final Lakehouse lake;
  private final Instance instance;

  /** The source of each round. */
  private final List<PlannedAsset> sources = new ArrayList<>();

  private final Timings cpu = new Timings();
  private final List<Tally> events = new ArrayList<>();
  private Instant nextPass;

  /**
   * Both lakes have a stream for each round, since a round's commits would make a small window
   * large. The large window hardly grows, so one stream serves all its rounds.
   */
  private BusySource(Workbench bench, int inWindow) throws IOException, InterruptedException {
    Lakehouse usual = bench.planned(TABLES);
    int rounds = WARM_UP_ROUNDS + ROUNDS;
    List<PlannedAsset> streams = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      int commits = round == 0 ? inWindow : FEW;
      streams.add(usual.plan().addStream(commits, SPREAD.dividedBy(commits), 100));
      sources.add(streams.get(inWindow == FEW ? round : 0));
    }
    // Each gate is one load short after its rounds, so it opens only if every row was counted.
    List<PlannedGate> gates = new ArrayList<>();
    for (PlannedAsset stream : streams) {
      int added = (LEAD_IN + EVENTS) * Collections.frequency(sources, stream);
      gates.add(
          PlannedGate.ofIds(stream.name(), List.of(stream)).needing(stream.head() + 2 + added));
    }
    lake = usual.withMore(gates);
    instance = Instance.on(lake);
    nextPass = instance.clock.instant();
  }

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    int many = Trial.size(20_000);
    BusySource small = new BusySource(bench, FEW);
    BusySource large = new BusySource(bench, many);
    for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      small.round(round);
      large.round(round);
    }
    small.openGates();
    large.openGates();

    report.note(format("an event with %,d commits in the window", FEW), small.describe());
    report.note(format("an event with %,d", many), large.describe());
    report.figure(
        "their calls",
        format("%d and %d", small.usualEvent().calls(), large.usualEvent().calls()),
        "the same",
        small.usualEvent().calls() == large.usualEvent().calls());
    double ratio = large.cpu.median() / small.cpu.median();
    report.figure("their CPU", format("%.2f times as much", ratio), "at most 1.5", ratio <= 1.5);
  }

  private void round(int round) throws IOException, InterruptedException {
    PlannedAsset source = sources.get(round);
    boolean measured = round >= WARM_UP_ROUNDS;
    double seconds = 0;
    for (int i = -LEAD_IN; i < EVENTS; i++) {
      CpuTime.Spent<Tally> event = event(source);
      if (measured && i >= 0) {
        seconds += event.seconds();
        events.add(event.result());
      }
    }
    if (measured) {
      cpu.add(seconds / EVENTS);
    }
    new Answers(lake).checkOnly(source, instance.json("staleness?id=" + source.id()));
  }

  private CpuTime.Spent<Tally> event(PlannedAsset source) throws IOException, InterruptedException {
    // Delayed messages move the clock on, and facts expire without the timer's passes.
    if (!instance.clock.instant().isBefore(nextPass)) {
      instance.pass(Instance.INTERVAL);
      nextPass = instance.clock.instant().plus(Instance.INTERVAL);
    }
    instance.clock.jump(Duration.ofSeconds(1));
    source.load(instance.clock.instant());
    instance.announce(Lakehouse.event(source));
    return CpuTime.of(instance::drain);
  }

  private void openGates() throws IOException, InterruptedException {
    Answers answers = new Answers(lake);
    answers.checkEverything(instance);
    for (PlannedAsset source : sources.stream().distinct().toList()) {
      event(source);
    }
    answers.checkEverything(instance);
  }

  /** The median, since some events also do the instance's bookkeeping. */
  private Tally usualEvent() {
    return events.stream()
        .sorted(Comparator.comparingLong(Tally::calls))
        .toList()
        .get(events.size() / 2);
  }

  private String describe() {
    Tally usual = usualEvent();
    return format(
        "%d lake, %d state and %d queue calls (%.1f in all on average), and %s",
        usual.lake(),
        usual.state(),
        usual.queue(),
        events.stream().mapToLong(Tally::calls).average().orElseThrow(),
        cpu.asCpu());
  }
}
