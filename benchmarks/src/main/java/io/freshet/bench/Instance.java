package io.freshet.bench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Api;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.app.host.ConfiguredPlatforms;
import io.freshet.app.host.Dispatcher;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.connector.notify.HttpSender;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.Freshet;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.event.QueueName;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.port.Workers;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.store.MemoryStore;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Functions instance in this process, on metered ports. Queued work waits until it is asked for.
 * Only that work is counted and delayed, so that checking an answer changes no figure.
 */
final class Instance implements Api.Source, ApiClient {
  static final Duration INTERVAL = Duration.ofMinutes(5);

  private static final URI API = URI.create("http://127.0.0.1/api/v1/");

  /** Instances that are measured in turn share it, so that idle threads do not pile up. */
  private static final Workers WORKERS = new WorkerPool();

  final BenchClock clock;

  private final Config config;
  private final LakeFiles files;
  private final StateStore state;
  private final Backlog backlog;
  private final Meter meter = new Meter();
  private final Api api = new Api(this, ApiKeys.optional(Map.of()));
  private volatile Life life = new Life();
  private Backlog.Pace pace = Backlog.Pace.ONE_AT_A_TIME;
  private Duration delay = Duration.ZERO;
  private Consumer<Meter.Call> watcher = call -> {};

  Instance(String yaml, LakeFiles files, StateStore state, BenchClock clock) {
    this.config = new ConfigReader(Map.of()).parse("freshet.yaml", yaml, null);
    this.files = files;
    this.state = state;
    this.clock = clock;
    backlog = new Backlog(clock);
  }

  /** An instance on a generated lake, with its state in memory and its clock still at noon. */
  static Instance on(Lakehouse lake) throws IOException {
    return on(lake, new MemoryStore(), BenchClock.stillAt(lake.plan().noon));
  }

  static Instance on(Lakehouse lake, StateStore state, BenchClock clock) throws IOException {
    return new Instance(lake.config(), new GeneratedFiles(lake), state, clock);
  }

  /** One process's time, from its start until it is killed. */
  private final class Life {
    private volatile boolean killed;
    private @Nullable Freshet freshet;

    synchronized Freshet freshet() {
      if (freshet == null) {
        freshet = Freshet.wire(config, ports());
      }
      return freshet;
    }

    private Ports ports() {
      LakeFiles lake = meter.around(LakeFiles.class, files, this::requireAlive);
      return new Ports(
          name -> lake,
          new ConfiguredPlatforms(config, SignIn.of(Map.of()), clock),
          new DeltaLogReader(WORKERS),
          meter.around(StateStore.class, state, this::requireAlive),
          new Queues(queue(QueueName.EVENTS), queue(QueueName.GATES), queue(QueueName.NOTIFY)),
          new HttpSender(),
          clock,
          WORKERS);
    }

    private WorkQueue queue(QueueName name) {
      WorkQueue queue = (message, wait) -> send(name, message, wait);
      return meter.around(WorkQueue.class, queue, this::requireAlive);
    }

    /** Threads cannot be killed, so those of a killed process fail at every call instead. */
    private void requireAlive() {
      if (killed) {
        throw new IllegalStateException("The instance was killed.");
      }
    }

    /** Returns whether the work ended before the process did. */
    boolean run(Consumer<Freshet> work) {
      try {
        work.accept(freshet());
      } catch (RuntimeException e) {
        if (!killed) {
          throw e;
        }
      }
      return !killed;
    }
  }

  /** Ends the process, with all that it held in memory. The next work starts a new one. */
  void kill() {
    Life old = life;
    life = new Life();
    old.killed = true;
  }

  /** Sets how later work is run, and how long each of its requests takes. */
  void runAt(Backlog.Pace nextPace, Duration perRequest) {
    pace = nextPace;
    delay = perRequest;
  }

  /** Has the calls of later work told to a watcher, on the threads that make them. */
  void watch(Consumer<Meter.Call> next) {
    watcher = next;
  }

  /** Runs the timer's pass after some time, with all the work that it queues. */
  Tally passAfter(Duration wait) throws InterruptedException {
    clock.jump(wait);
    return pass(INTERVAL);
  }

  /** Runs the timer's pass with all the work that it queues. It takes the time until the next. */
  Tally pass(Duration interval) throws InterruptedException {
    add(
        "the timer",
        Duration.ZERO,
        freshet ->
            assertThat(freshet.snapshotFreshness().run(PassOptions.ofTimer(interval))).isEmpty());
    return drain();
  }

  /** Puts a storage event on its queue. */
  void announce(String event) {
    send(QueueName.EVENTS, event, Duration.ZERO);
  }

  /** Runs the event function on a storage event, and leaves what it queues waiting. */
  Tally track(String event) throws InterruptedException {
    return measure(
        tally -> Dispatcher.fromQueue(QueueName.EVENTS, event, freshet(), Instance::fail));
  }

  /** Runs all that is on the three queues, and all that follows from it. */
  Tally drain() throws InterruptedException {
    return measure(tally -> backlog.drain(pace, tally));
  }

  /** The same, but it leaves delayed messages waiting, so that no time passes on a still clock. */
  Tally runDue() throws InterruptedException {
    return measure(tally -> backlog.runDue(pace, tally));
  }

  private void send(QueueName queue, String message, Duration wait) {
    add(
        "the " + queue.name().toLowerCase(Locale.ROOT) + " queue",
        wait,
        freshet -> Dispatcher.fromQueue(queue, message, freshet, Instance::fail));
  }

  private void add(String trigger, Duration wait, Consumer<Freshet> work) {
    backlog.add(trigger, wait, () -> life.run(work));
  }

  private interface Measured {
    void run(Tally tally) throws InterruptedException;
  }

  private Tally measure(Measured work) throws InterruptedException {
    Tally tally = new Tally();
    Consumer<Meter.Call> count = tally::add;
    meter.set(delay, count.andThen(watcher));
    try {
      work.run(tally);
    } finally {
      meter.set(Duration.ZERO, call -> {});
    }
    return tally;
  }

  /** Calls the API with no socket between, so that all the time that it takes is the product's. */
  @Override
  public String get(String route) {
    URI uri = API.resolve(route);
    Request request =
        new Request(
            "GET",
            "http://" + uri.getAuthority(),
            requireNonNull(uri.getRawPath()),
            Request.parseQuery(uri.getRawQuery()),
            Map.of(),
            "");
    Response response = api.handle(request, Instance::reportBug);
    assertThat(response.status()).as(response::body).isEqualTo(200);
    return response.body();
  }

  /** The request then gets a 500, which ends the benchmark. */
  private static void reportBug(RuntimeException bug) {
    System.err.println("A request failed with " + bug + " at " + bug.getStackTrace()[0]);
  }

  @Override
  public Freshet freshet() {
    return life.freshet();
  }

  @Override
  public List<Finding> examine() {
    throw new UnsupportedOperationException("No benchmark calls the doctor.");
  }

  private static void fail(String why) {
    throw new IllegalStateException(why);
  }
}
