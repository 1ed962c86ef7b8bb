package io.freshet.cli.local;

import io.freshet.app.api.Api;
import io.freshet.app.host.ConfiguredLakes;
import io.freshet.app.host.ConfiguredPlatforms;
import io.freshet.app.host.Dispatcher;
import io.freshet.app.host.Doctor;
import io.freshet.app.metrics.CountedPorts;
import io.freshet.app.metrics.Sample;
import io.freshet.app.metrics.StorageCalls;
import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.connector.notify.HttpSender;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.event.QueueName;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs the use cases with queues, a timer and a folder watcher of its own. */
public final class LocalHost implements Api.Source, AutoCloseable {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);
  private static final Duration WATCH_PAUSE = Duration.ofMillis(500);

  private final Freshet freshet;
  private final Ports ports;
  private final SignIn signIn;
  private final Consumer<String> log;
  private final InProcessQueue events;
  private final InProcessQueue gates;
  private final InProcessQueue deliveries;
  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(2, new ThreadPoolExecutor.DiscardPolicy());
  private final DropWatcher drops;
  private final StorageCalls calls = new StorageCalls();
  private List<String> lastProblems = List.of();

  public LocalHost(
      Config config, StateStore state, SignIn signIn, InstantSource clock, Consumer<String> log) {
    this.log = log;
    // Each platform and each receiver adds a thread, so that one that hangs holds up nothing else.
    events = queue(QueueName.EVENTS, 4 + config.systems().size());
    gates = queue(QueueName.GATES, 2);
    deliveries = queue(QueueName.NOTIFY, 2 + config.receivers().size());
    this.signIn = signIn;
    Workers workers = state instanceof SqliteStore ? WorkerPool.forSerialState() : new WorkerPool();
    Ports real =
        new Ports(
            new ConfiguredLakes(config, signIn),
            new ConfiguredPlatforms(config, signIn, clock),
            new DeltaLogReader(workers),
            state,
            new Queues(events, gates, deliveries),
            new HttpSender(),
            clock,
            workers);
    ports = CountedPorts.of(real, calls);
    freshet = Freshet.wire(config, ports);
    drops = new DropWatcher(config, clock);
  }

  private InProcessQueue queue(QueueName name, int threads) {
    Consumer<String> handler = message -> Dispatcher.fromQueue(name, message, freshet, log);
    return new InProcessQueue(threads, handler, this::report, RETRY_PAUSE);
  }

  @Override
  public List<Finding> examine() {
    return Doctor.examine(freshet.config(), ports, signIn, Progress.NONE);
  }

  @Override
  public Freshet freshet() {
    return freshet;
  }

  @Override
  public List<Sample> storageCalls() {
    return calls.totals();
  }

  /** Runs the first pass, and then one after each interval. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  public void startPasses(Duration interval, Progress progress) {
    pass(PassOptions.ofCommand(interval, progress));
    PassOptions later = PassOptions.ofTimer(interval);
    timer.scheduleWithFixedDelay(
        () -> reporting(() -> pass(later)),
        interval.toMillis(),
        interval.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  public synchronized void pass(PassOptions options) {
    List<String> problems = new ArrayList<>(freshet.snapshotFreshness().run(options));
    Assessment assessment = freshet.assessor().current();
    problems.addAll(assessment.warnings());
    freshet.gates().current(assessment).forEach(gate -> problems.addAll(gate.configProblems()));
    problems.stream().filter(problem -> !lastProblems.contains(problem)).forEach(log);
    lastProblems = problems;
  }

  /**
   * Takes a first look at the lakes that are folders. Call it before the first pass, so that no
   * commit is missed between the two. After the pass, run the result to start watching.
   */
  public Runnable prepareWatching() {
    List<FolderWatcher> watchers =
        freshet.config().lakes().stream()
            .filter(lake -> lake.address().kind() == LakeAddress.Kind.FOLDER)
            .map(
                lake ->
                    new FolderWatcher(lake, ports.lakes().files(lake.name()), freshet.workers()))
            .toList();
    watchers.forEach(FolderWatcher::look);
    drops.look();
    return () -> watch(watchers);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private void watch(List<FolderWatcher> watchers) {
    long start = System.nanoTime();
    reporting(
        () -> {
          watchers.forEach(watcher -> watcher.look().forEach(hint -> ports.queues().send(hint)));
          drops
              .look()
              .forEach(file -> ports.queues().send(new Message.PlatformPoll(file.id(), null)));
        });
    // A large lake is looked at less often, so that watching takes a tenth of the time at most.
    timer.schedule(
        () -> watch(watchers),
        Math.max(WATCH_PAUSE.toNanos(), 9 * (System.nanoTime() - start)),
        TimeUnit.NANOSECONDS);
  }

  private void reporting(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      report(e);
    }
  }

  /** Logs a failure in one line, unless the host is shutting down. */
  public void report(RuntimeException error) {
    if (!timer.isShutdown()) {
      log.accept(describe(error));
    }
  }

  /** Gives an expected failure's message or, for a bug, the type and place that a report needs. */
  public static String describe(Throwable error) {
    if (error instanceof FreshetException expected) {
      return expected.getMessage();
    }
    String where =
        Stream.of(error.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("io.freshet"))
            .findFirst()
            .map(frame -> " in " + frame.getFileName() + ":" + frame.getLineNumber())
            .orElse("");
    return "Freshet failed unexpectedly ("
        + error.getClass().getSimpleName()
        + where
        + "). Please report this as a bug.";
  }

  @Override
  public void close() {
    timer.shutdownNow();
    events.close();
    gates.close();
    deliveries.close();
  }
}
