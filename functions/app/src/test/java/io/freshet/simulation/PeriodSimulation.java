package io.freshet.simulation;

import io.freshet.core.port.StateStore;
import io.freshet.simulation.Trace.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One seed's story for gates with periods, files and chains. Its storms lie at the ends of periods
 * around a change of the clocks, and between them some periods go by with no fault and no pass.
 */
final class PeriodSimulation {
  private static final Duration STORM = Duration.ofMinutes(4);

  /** Longer than a worker's claim on a marker. */
  private static final Duration LEASE = Duration.ofMinutes(3);

  private final World world;
  private final Dice dice;
  private final Scheduler scheduler;
  private final PeriodConfigs configs;
  private final PeriodWriters writers;
  private final Cluster cluster;
  private final PeriodJudge contents;
  private final PeriodDebtJudge debts;
  private final PeriodFeedJudge feed;

  /** Long enough for every clock to agree on the order of two commits, and for a file to settle. */
  private final Duration pause;

  private PeriodSimulation(World world, PeriodPlan plan, PeriodPlant plant) {
    this.world = world;
    dice = world.dice;
    scheduler = world.scheduler;
    configs = new PeriodConfigs(plan);
    writers = new PeriodWriters(world, configs, this::announce);
    cluster = new Cluster(world, () -> plant.inConfig(configs.yaml()), writers);
    Arrivals arrivals = new Arrivals(world, writers.suppliers.deliveries);
    Chains chains = new Chains(world);
    contents = new PeriodJudge(world, configs, arrivals, chains);
    MarkerJudge markers =
        new MarkerJudge(world, cluster, plan.gates().stream().map(this::folderOf).toList());
    debts = new PeriodDebtJudge(world, configs, arrivals, chains, markers);
    feed = new PeriodFeedJudge(world, configs, markers);
    cluster.connect(
        new WatchedLake(world.lake, markers::changed),
        (receiver, changes, url, now) -> Optional.empty(),
        plant::in,
        feed::poll);
    Clocks clocks = world.plan.clocks();
    pause = clocks.instances().plus(clocks.writers()).multipliedBy(2).plusSeconds(8);
  }

  static Seeds.Story with(PeriodPlant plant) {
    return (seed, detail) -> {
      Dice dice = new Dice(seed);
      PeriodPlan plan = PeriodPlan.draw(dice);
      World world = new World(dice, plan.base(), detail);
      world.trace.note("config", () -> plan.base() + "\n" + plan.yaml(plan.gates()));
      return world.play(() -> new PeriodSimulation(world, plan, plant)::play);
    };
  }

  private void announce(String event) {
    cluster.announce(event);
  }

  private MarkerJudge.Folder folderOf(PeriodGate gate) {
    return new MarkerJudge.Folder(
        gate.folder(),
        gate.renames(),
        (path, marker) -> contents.judge(gate.name(), path, marker, cluster.faults.caller()));
  }

  private void play() {
    writers.createAll();
    cleanPass();
    for (int left = dice.between(2, 4); left > 0 && world.trace.breach().isEmpty(); left--) {
      unattendedUntil(nextMoment().minus(dice.upTo(STORM)));
      storm();
      // Sometimes the mess is left for the next storm to find.
      if (left == 1 || dice.chance(0.8)) {
        calm();
        // Facts that no pass has verified for long are unknown, and hold a gate.
        if (world.plan.interval().toDays() > 0 && dice.chance(0.35)) {
          runOnEvents();
        }
      }
    }
    cluster.stop();
  }

  private Instant nextMoment() {
    Instant from = world.now().plus(STORM);
    Instant limit = from.plus(PeriodPlan.reach(configs.current()));
    Cut cut = dice.among(configs.current()).cut();
    Slot slot = cut.at(from);
    Instant dayEnd = cut.wholeOf(slot.date()).end();
    return dice.among(
        Stream.of(
                slot.end(),
                slot.end(),
                world.plan.clockChange(),
                dayEnd,
                cut.at(dayEnd.minusMillis(1)).start(),
                from.plus(dice.upTo(Duration.between(from, limit).dividedBy(6))))
            .filter(time -> !time.isBefore(from) && time.isBefore(limit))
            .toList());
  }

  /** A time with no pass, in which writers may go on unannounced, and an outage may begin. */
  private void unattendedUntil(Instant end) {
    Duration length = Duration.between(world.now(), end);
    if (length.isNegative()) {
      return;
    }
    // With every message lost, no period's end wakes a gate, so that whole periods go by unseen.
    world.weather = dice.chance(0.4) ? Weather.silence() : Weather.CALM;
    for (int left = dice.oneOf(0, 1, 2); left > 0; left--) {
      scheduler.after(dice.upTo(length), this::writeUnannounced);
    }
    if (world.plan.edits() && dice.chance(0.4)) {
      scheduler.after(dice.upTo(length), this::edit);
    }
    scheduler.sleepUntil(end);
  }

  private void writeUnannounced() {
    Weather weather = world.weather;
    world.weather = Weather.silence();
    writers.jobs(dice.chance(0.7)).forEach(Runnable::run);
    world.weather = weather;
  }

  private void storm() {
    world.weather = Weather.storm(dice);
    world.trace.note("storm", world.weather::toString);
    // Things happen in clusters, since only work that overlaps can race.
    for (int left = dice.between(1, 3); left > 0; left--) {
      Duration at = dice.upTo(STORM);
      Duration spread = dice.oneOf(Duration.ofMillis(200), Duration.ofSeconds(30));
      Consumer<Runnable> around = action -> scheduler.after(at.plus(dice.upTo(spread)), action);
      // Often all sources but one load as they should, so that the marker depends on that one.
      List<Runnable> good = writers.jobs(true);
      List<Runnable> any = writers.jobs(false);
      int odd = dice.between(0, good.size() - 1);
      for (int job = 0; job < good.size(); job++) {
        around.accept((job == odd || dice.chance(0.2) ? any : good).get(job));
      }
      for (Table view : views()) {
        scheduler.after(at.plus(dice.upTo(Duration.ofMinutes(1))), () -> writers.touch(view));
      }
      if (dice.chance(0.6)) {
        around.accept(cluster::pass);
      }
      if (world.plan.edits() && dice.chance(0.25)) {
        around.accept(this::edit);
      }
      if (dice.chance(0.1)) {
        String port = dice.oneOf("lake", "state", "events", "gates");
        around.accept(() -> cluster.faults.takeDown(port, dice.upTo(Duration.ofMinutes(2))));
      }
    }
    scheduler.sleep(STORM.plusMinutes(1));
    world.weather = Weather.CALM;
    cluster.settle();
  }

  private List<Table> views() {
    return configs.current().stream().allMatch(gate -> gate.view() == null)
        ? List.of()
        : world.tables.values().stream().filter(Table::isView).toList();
  }

  /** Cuts the gates' days in a new way, unless no pass has followed the last edit yet. */
  private void edit() {
    if (configs.isSeen()) {
      configs.deploy(
          PeriodPlan.recut(
              configs.current(), gate -> dice.chance(0.8) ? gate.cut().edited(dice) : gate.cut()),
          world.now());
      for (PeriodGate gate : configs.current()) {
        world.trace.note("operator", () -> "deploys" + gate.yaml().stripTrailing());
      }
      world.trace.count("edits");
      cluster.redeploy();
    }
  }

  /** Faults stop. One pass must put everything right, also if no event tells of a refresh. */
  private void calm() {
    world.trace.note("calm", LEASE::toString);
    scheduler.sleep(LEASE);
    cluster.settle();
    cleanPass();
    for (int left = views().isEmpty() ? 0 : dice.between(0, 2); left > 0; left--) {
      refreshViews(dice.oneOf(Weather.CALM, Weather.silence()));
      cleanPass();
    }
  }

  private void refreshViews(Weather weather) {
    for (Table view : views()) {
      scheduler.sleep(pause);
      world.weather = weather;
      writers.load(view);
      world.weather = Weather.CALM;
    }
    scheduler.sleep(pause);
    cluster.settle();
  }

  private void cleanPass() {
    if (!world.state.list("sweeps", StateStore.Range.ALL).isEmpty()) {
      // A pass that finds an earlier one unfinished only finishes that.
      cluster.pass();
      cluster.settle();
    }
    Instant began = world.now();
    cluster.pass();
    cluster.settle();
    world.tables.values().forEach(table -> world.plan.clocks().verified(table, began, world.now()));
    configs.seen(world.now());
    debts.requirePaid(began, Promise.MARKER_ONCE_LANDED);
    feed.requireCurrent(began);
  }

  /** For some periods in a row, every source loads and every view follows, and no pass is run. */
  private void runOnEvents() {
    Instant limit = world.now().plus(PeriodPlan.reach(configs.current()).dividedBy(2));
    Cut cut = dice.among(configs.current()).cut();
    for (int left = dice.between(2, 4); left > 0; left--) {
      Instant next = cut.at(world.now()).end();
      if (next.isAfter(limit)) {
        return;
      }
      scheduler.sleepUntil(next.plus(dice.upTo(Duration.ofMinutes(2))));
      writers.jobs(true).forEach(Runnable::run);
      configs.current().stream()
          .filter(gate -> gate.view() != null)
          .forEach(gate -> refreshViews(Weather.CALM));
      scheduler.sleep(pause);
      Instant checked = world.now();
      scheduler.sleep(pause);
      cluster.settle();
      debts.requirePaid(checked, Promise.EVENTS_SUFFICE);
    }
  }
}
