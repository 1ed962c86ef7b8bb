package io.freshet.simulation;

import io.freshet.app.host.ConfiguredPlatforms;
import io.freshet.app.host.Dispatcher;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.event.QueueName;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.Sender;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.simulation.Trace.Promise;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Several instances of the real Freshet, which share the state, the lake and the queues. */
final class Cluster {
  private static final int MOST_INVOCATIONS = 20_000;

  /** After this, the Functions host ends the worker's process, with all else that runs in it. */
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  /** How an invocation ended. */
  enum Ending {
    DONE,
    FAILED,
    KILLED
  }

  final Faults faults;
  final List<Invocation> invocations = new ArrayList<>();

  /** Set when a message is lost, after which only a pass is sure to catch up. */
  boolean lostWork;

  private final World world;
  private final Supplier<String> yaml;
  private final Workload writers;
  private final List<Queue> queues;
  private final List<Instance> instances = new ArrayList<>();
  private Config config;
  private Function<InstantSource, Ports> ports;
  private Runnable afterEach;
  private int started;
  private int running;
  private boolean stopped;

  /** {@code yaml} gives the config as it is now. */
  Cluster(World world, Supplier<String> yaml, Workload writers) {
    this.world = world;
    this.yaml = yaml;
    this.writers = writers;
    config = readConfig();
    Consumer<String> log = line -> world.trace.broken(Promise.NO_CRASH_OR_HANG, line);
    queues =
        List.of(
            new Queue(
                world,
                this,
                "events",
                (text, on) -> Dispatcher.fromQueue(QueueName.EVENTS, text, on, log)),
            new Queue(
                world,
                this,
                "gates",
                (text, on) -> Dispatcher.fromQueue(QueueName.GATES, text, on, log)),
            new Queue(
                world,
                this,
                "notify",
                (text, on) -> Dispatcher.fromQueue(QueueName.NOTIFY, text, on, log)));
    faults = new Faults(world, writers);
    IntStream.range(0, world.plan.instances()).forEach(i -> instances.add(newInstance()));
  }

  /** Wires the ports. No platform but the files is configured, so that port is never called. */
  void connect(
      LakeFiles lake, Sender sender, UnaryOperator<Ports> plant, Runnable afterEachInvocation) {
    LakeFiles files = faults.around("lake", LakeFiles.class, lake);
    afterEach = afterEachInvocation;
    ports =
        clock ->
            plant.apply(
                new Ports(
                    name -> files,
                    new ConfiguredPlatforms(config, SignIn.of(Map.of()), clock),
                    new DeltaLogReader(world.scheduler),
                    faults.around("state", StateStore.class, world.state),
                    new Queues(
                        faults.around("events", WorkQueue.class, queues.get(0)),
                        faults.around("gates", WorkQueue.class, queues.get(1)),
                        faults.around("notify", WorkQueue.class, queues.get(2))),
                    sender,
                    clock,
                    world.scheduler));
  }

  /** Sends a storage event. */
  void announce(String event) {
    queues.get(0).send(event, Duration.ZERO);
  }

  private Config readConfig() {
    return new ConfigReader(Map.of("SECRET", "x".repeat(32), "CHAT", "http://127.0.0.1/chat"))
        .parse("freshet.yaml", yaml.get(), Path.of(""));
  }

  /** Deploys the current config, which ends every instance in the middle of its work. */
  void redeploy() {
    config = readConfig();
    instances.forEach(instance -> instance.dead = true);
  }

  private Instance newInstance() {
    return new Instance("i" + ++started, world.dice.eitherWay(world.plan.clocks().instances()));
  }

  private Freshet start(Instance instance) {
    world.trace.note(instance.name, () -> "starts with its clock ahead by " + instance.clockError);
    return Freshet.wire(
        config, ports.apply(() -> world.now().plus(instance.clockError)), world.plan.steps());
  }

  /** A dead instance gives way to a new one, which remembers nothing. */
  private List<Instance> alive() {
    instances.replaceAll(instance -> instance.dead ? newInstance() : instance);
    return instances;
  }

  void pass() {
    PassOptions options =
        new PassOptions(world.plan.interval(), false, Progress.NONE, world.plan.batch());
    invoke("pass", () -> "", freshet -> freshet.snapshotFreshness().run(options), ending -> {});
  }

  /** Runs a function on any instance. */
  void invoke(String what, Supplier<String> input, Consumer<Freshet> work, Consumer<Ending> then) {
    invoke(world.dice.among(alive()), what, input, work, then);
  }

  /** Runs a function on each instance, since each may remember something else. */
  void invokeOnEach(String what, Consumer<Freshet> work) {
    alive().forEach(instance -> invoke(instance, what, () -> "", work, ending -> {}));
  }

  private void invoke(
      Instance instance,
      String what,
      Supplier<String> input,
      Consumer<Freshet> work,
      Consumer<Ending> then) {
    world.trace.require(
        invocations.size() < MOST_INVOCATIONS, Promise.NO_CRASH_OR_HANG, () -> "Work has no end.");
    if (stopped || world.trace.breach().isPresent()) {
      return;
    }
    Invocation invocation =
        new Invocation(
            instance.name + " " + what + "#" + invocations.size(), instance, world.now());
    invocations.add(invocation);
    world.trace.count("invocations");
    running++;
    world.scheduler.after(TIME_LIMIT, () -> cutOff(invocation));
    world.scheduler.start(
        invocation,
        () -> {
          world.trace.note(invocation.name, () -> "begins " + input.get());
          Ending ending = attempt(invocation, work);
          invocation.ended = world.now();
          running--;
          then.accept(ending);
          afterEach.run();
        });
  }

  private void cutOff(Invocation invocation) {
    if (invocation.ended == null && !invocation.instance.dead) {
      invocation.instance.dead = true;
      world.trace.count("cuts at the time limit");
      world.trace.note(invocation.name, () -> "! CUT OFF at the time limit");
    }
  }

  private Ending attempt(Invocation invocation, Consumer<Freshet> work) {
    try {
      work.accept(invocation.instance.freshet(() -> start(invocation.instance)));
      return Ending.DONE;
    } catch (RuntimeException | Instance.Killed e) {
      if (invocation.instance.dead) {
        return Ending.KILLED;
      }
      if (!(e instanceof StorageException)) {
        world.trace.crashed(e);
      }
      world.trace.note(invocation.name, () -> "fails: " + e.getMessage());
      return Ending.FAILED;
    }
  }

  /** Waits until nothing runs, and no message is due. */
  void settle() {
    Duration pause = Duration.ofMillis(200);
    do {
      world.scheduler.sleep(pause);
      pause = Collections.min(List.of(pause.multipliedBy(2), Duration.ofSeconds(30)));
    } while (world.trace.breach().isEmpty()
        && (running > 0 || writers.isBusy() || queues.stream().anyMatch(Queue::isBusy)));
  }

  void stop() {
    stopped = true;
    instances.forEach(instance -> instance.dead = true);
  }
}
