package io.freshet.simulation;

import io.freshet.core.model.common.Json;
import io.freshet.core.model.facts.ReportStatus;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.simulation.Trace.Promise;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One seed's story: a few storms of faults and writes over some days, each at a moment that matters
 * to a gate. Markers are judged as they appear, and everything else after one clean pass.
 */
final class Simulation {
  private static final Duration STORM = Duration.ofMinutes(8);

  /** Longer than a worker's claim on a marker or a receiver. */
  private static final Duration LEASE = Duration.ofMinutes(3);

  /** Longer than the time between discoveries, and than the longest pause for a receiver. */
  private static final Duration HOUR = Duration.ofMinutes(61);

  private final World world;
  private final Dice dice;
  private final Scheduler scheduler;
  private final Writers writers;
  private final Cluster cluster;
  private final Operator operator;
  private final ContentJudge contents;
  private final MarkerJudge markers;
  private final DebtJudge debts;
  private final VerdictJudge verdicts;
  private final SourceJudge sources;
  private final FeedJudge feed;

  /** Since then, no table has been dropped without a discovery after it. */
  private Instant discovered;

  private Simulation(World world, Plant plant) {
    this.world = world;
    dice = world.dice;
    scheduler = world.scheduler;
    writers = new Writers(world, this::announce);
    cluster = new Cluster(world, () -> world.plan.yaml(world.configs.current()), writers);
    ControlLog acts = new ControlLog();
    contents = new ContentJudge(world, cluster, acts);
    markers =
        new MarkerJudge(world, cluster, world.plan.gates().stream().map(this::folderOf).toList());
    debts = new DebtJudge(world, markers, acts);
    operator = new Operator(world, cluster, markers, acts);
    verdicts = new VerdictJudge(world);
    sources = new SourceJudge(world);
    feed = new FeedJudge(world, markers);
    cluster.connect(new WatchedLake(world.lake, markers::changed), feed, plant::in, feed::poll);
    discovered = world.now();
  }

  static Seeds.Story with(Plant plant) {
    return (seed, detail) -> run(seed, plant, detail);
  }

  static Trace run(long seed, Plant plant, Trace.Detail detail) {
    Dice dice = new Dice(seed);
    World world = new World(dice, Plan.draw(dice), detail);
    world.trace.note("config", () -> world.plan + "\n" + world.plan.yaml(world.plan.gates()));
    return world.play(() -> new Simulation(world, plant)::play);
  }

  private void announce(String event) {
    cluster.announce(event);
  }

  private MarkerJudge.Folder folderOf(Gate gate) {
    return new MarkerJudge.Folder(
        gate.folder(), gate.renames(), (path, marker) -> contents.judge(gate, path, marker));
  }

  private void play() {
    writers.createAll();
    calm(Duration.ZERO);
    boolean calmed = true;
    for (int left = dice.between(2, 3); left > 0 && world.trace.breach().isEmpty(); left--) {
      Instant next = nextMoment(calmed).minus(dice.upTo(STORM));
      unattendedUntil(next);
      storm(calmed);
      if (world.plan.streams()
          && world.plan.steps().commits() < Writers.BACKLOG
          && dice.chance(0.3)) {
        crawl();
      }
      // Sometimes the mess is left for the next storm to find.
      calmed = !calmed || left == 1 || dice.chance(0.75);
      if (calmed) {
        calm(left == 1 || mayHideATable() ? HOUR : LEASE);
      }
    }
    feed.requireDelivered();
    cluster.stop();
  }

  /** Only after a calm can days go by, so that no notification outlives the retention. */
  private Instant nextMoment(boolean calmed) {
    Instant from = world.now().plus(STORM);
    if (calmed && dice.chance(0.08)) {
      return from.plus(dice.upTo(Duration.ofDays(3)));
    }
    Gate gate = dice.among(world.configs.current());
    LocalDate date = gate.dateAt(from);
    return dice.among(
        Stream.of(
                gate.end(date),
                gate.end(date),
                gate.deadline(date),
                world.plan.clockChange(),
                from.plus(dice.upTo(Duration.ofHours(20))))
            .filter(time -> !time.isBefore(from) && time.isBefore(from.plus(Duration.ofHours(26))))
            .toList());
  }

  /** Hours with no pass, in which writers may go on unannounced. */
  private void unattendedUntil(Instant end) {
    world.weather = Weather.CALM;
    Duration length = Duration.between(world.now(), end);
    for (int left = dice.oneOf(0, 0, 2, 4); left > 0 && !length.isNegative(); left--) {
      scheduler.after(dice.upTo(length), this::writeUnannounced);
    }
    if (world.plan.edits() && !length.isNegative() && dice.chance(0.5)) {
      scheduler.after(dice.upTo(length), operator::edit);
    }
    scheduler.sleepUntil(end);
  }

  private void writeUnannounced() {
    Weather weather = world.weather;
    world.weather = Weather.silence();
    writers.touch(world.anyTable());
    world.weather = weather;
  }

  private void storm(boolean afterCalm) {
    world.weather = Weather.storm(dice);
    world.trace.note("storm", world.weather::toString);
    boolean allKnown = afterCalm && !cluster.lostWork;
    cluster.lostWork = false;
    boolean passes = dice.chance(0.75);
    Instant began = world.now();
    Map<Table, Integer> before = new LinkedHashMap<>();
    world.tables.values().forEach(table -> before.put(table, table.steps.size()));
    // Things happen in clusters, since only work that overlaps can race.
    for (int left = dice.oneOf(1, 1, 2); left > 0; left--) {
      Duration at = dice.upTo(STORM);
      Duration spread = dice.oneOf(Duration.ofMillis(200), Duration.ofSeconds(30));
      Consumer<Runnable> around = action -> scheduler.after(at.plus(dice.upTo(spread)), action);
      // Often all sources but one load as they should, so that the marker depends on that one.
      Table odd = dice.chance(0.4) ? world.tables.get(dice.among(Plan.SOURCES)) : null;
      for (Table table : world.tables.values()) {
        if (odd != null && table != odd && !table.isView()) {
          around.accept(() -> writers.loadInFull(table));
        } else if (table == odd || dice.chance(table.isView() ? 0.4 : 0.7)) {
          around.accept(() -> writers.touch(table));
        }
      }
      IntStream.range(0, passes ? dice.oneOf(1, 1, 2) : 0)
          .forEach(i -> around.accept(cluster::pass));
      scheduler.after(at.plus(dice.upTo(Duration.ofMinutes(1))), this::ask);
      if (world.plan.streams() && dice.chance(0.5)) {
        stream(at);
      }
      if (dice.chance(0.2)) {
        around.accept(this::reportRefresh);
      }
      for (int acts = world.plan.controls() ? dice.between(0, 3) : 0; acts > 0; acts--) {
        scheduler.after(
            at.plus(dice.eitherWay(dice.oneOf(spread, Duration.ofMinutes(1)))), operator::act);
      }
      if (world.plan.edits() && dice.chance(0.3)) {
        around.accept(operator::edit);
      }
      if (dice.chance(0.1)) {
        String port = dice.oneOf("lake", "state", "events", "gates");
        around.accept(() -> cluster.faults.takeDown(port, dice.upTo(Duration.ofMinutes(2))));
      }
    }
    scheduler.sleep(STORM.plusMinutes(1));
    world.weather = Weather.CALM;
    cluster.settle();
    ask();
    if (!cluster.lostWork) {
      before.entrySet().removeIf(table -> table.getKey().steps.size() == table.getValue());
      requireEventsSufficed(before.keySet());
      // Facts that no pass has verified for long are unknown, and hold a gate.
      if (allKnown && !passes && world.plan.interval().toDays() > 0) {
        Instant settled = world.now();
        scheduler.sleep(LEASE.multipliedBy(2));
        cluster.settle();
        debts.requirePaidFromEvents(began, settled);
      }
    }
  }

  /** A source commits again and again, either at a steady pace or all at once. */
  private void stream(Duration from) {
    Table table = world.tables.get(dice.among(Plan.SOURCES));
    Duration pace = Duration.ofMillis(dice.oneOf(0, 300, 2_000));
    for (int commit = dice.between(15, 28); commit > 0; commit--) {
      scheduler.after(from.plus(pace.multipliedBy(commit)), () -> writers.stream(table));
    }
  }

  /** Freshet falls further behind than one invocation can make up, and must still get on. */
  private void crawl() {
    Table table = world.tables.get(dice.among(Plan.SOURCES));
    long before = storedHead(table);
    if (!table.exists() || before != table.last().version) {
      return;
    }
    boolean lostWork = cluster.lostWork;
    world.weather = Weather.silence();
    IntStream.range(0, Writers.BACKLOG).forEach(i -> writers.stream(table));
    world.weather = Weather.crawl();
    cluster.lostWork = lostWork;
    world.trace.count("crawls");
    writers.stream(table);
    cluster.settle();
    world.weather = Weather.CALM;
    world.trace.require(
        storedHead(table) != before,
        Promise.PROGRESS_IS_KEPT,
        () -> table.name + " is still at v" + before + " after every try.");
  }

  private long storedHead(Table table) {
    return world
        .state
        .get("tables", table.id())
        .map(row -> Json.parse("A row", row.value()).at("/log/head/version").asLong(-1))
        .orElse(-1L);
  }

  /** With no message lost, the tables that were written are current without a pass. */
  private void requireEventsSufficed(Set<Table> written) {
    world.trace.count("storms with no message lost");
    cluster.invokeOnEach(
        "ask",
        freshet -> {
          Assessment assessment = freshet.assessor().current();
          written.forEach(
              table -> verdicts.requireCurrent(assessment, table, Promise.EVENTS_SUFFICE));
        });
    cluster.settle();
  }

  private void ask() {
    cluster.invoke(
        "ask",
        () -> "",
        freshet -> verdicts.requireHonest(freshet.assessor().current()),
        ending -> {});
  }

  /** A refresh that had nothing to write. */
  private void reportRefresh() {
    Table view = world.tables.get(dice.oneOf("v1", "v2"));
    Instant now = world.now();
    view.reports.putIfAbsent(now, false);
    cluster.invoke(
        "report",
        () -> "a refresh of " + view.name,
        freshet -> {
          freshet.reports().refresh(List.of(view.id()), now, now, ReportStatus.SUCCEEDED);
          view.reports.put(now, true);
        },
        ending -> {});
  }

  /** A table that was created again with its events lost is found by the hourly discovery. */
  private boolean mayHideATable() {
    return world.tables.values().stream()
        .flatMap(table -> table.steps.stream())
        .anyMatch(step -> step.version == 0 && step.visible.isAfter(discovered));
  }

  /** Faults and writers stop. After a wait, one pass must put everything right. */
  private void calm(Duration wait) {
    world.weather = Weather.CALM;
    world.trace.note("calm", wait::toString);
    scheduler.sleep(wait);
    cluster.settle();
    if (dice.chance(0.6)) {
      operator.releaseAll();
      cluster.settle();
    }
    if (!world.state.list("sweeps", StateStore.Range.ALL).isEmpty()) {
      // A pass that finds an earlier one unfinished only finishes that.
      cluster.pass();
      cluster.settle();
    }
    Instant began = world.now();
    discovered = wait.equals(HOUR) ? began : discovered;
    cluster.lostWork = false;
    cluster.pass();
    cluster.settle();
    world.tables.values().forEach(table -> world.plan.clocks().verified(table, began, world.now()));
    world.configs.seen(world.now());
    contents.notePass(began);
    debts.requirePaid(began);
    cluster.invokeOnEach(
        "ask",
        freshet -> {
          Assessment assessment = freshet.assessor().current();
          verdicts.requireConverged(assessment);
          sources.requireTrue(freshet, assessment, began);
          feed.requireCurrent(assessment);
        });
    cluster.settle();
  }
}
