package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.body.AssetBodies;
import io.freshet.app.host.ConfiguredLakes;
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
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The use cases in this process, on metered ports. Queued work waits until it is asked for. */
final class Instance {
  static final Duration INTERVAL = Duration.ofMinutes(5);

  final StateStore state = new MemoryStore();
  final Meter meter;
  final Freshet freshet;
  final TestClock clock;

  private final Queue<String> events = new ConcurrentLinkedQueue<>();
  private final Queue<String> checks = new ConcurrentLinkedQueue<>();

  /** Takes the delay to add to each storage call. */
  Instance(String yaml, Instant now, Duration delay) {
    meter = new Meter(delay);
    clock = new TestClock(now);
    Config config = new ConfigReader(Map.of()).parse("freshet.yaml", yaml, null);
    SignIn signIn = SignIn.of(Map.of());
    OpenLakes lakes = new ConfiguredLakes(config, signIn);
    freshet =
        Freshet.wire(
            config,
            new Ports(
                name -> meter.around(LakeFiles.class, lakes.files(name)),
                new ConfiguredPlatforms(config, signIn, clock),
                new DeltaLogReader(),
                meter.around(StateStore.class, state),
                new Queues(dueNow(events), dueNow(checks), dueNow(new ConcurrentLinkedQueue<>())),
                new HttpSender(),
                clock,
                new WorkerPool()));
  }

  private static WorkQueue dueNow(Queue<String> queue) {
    return (message, delay) -> {
      if (delay.isZero()) {
        queue.add(message);
      }
    };
  }

  /** A command's pass, which leaves nothing to the queue. */
  List<Meter.Call> scan() {
    return measure(() -> pass(true));
  }

  /** The timer's pass after some time, with the batches that it queues. One list for each run. */
  List<List<Meter.Call>> passAfter(Duration wait) {
    clock.set(clock.instant().plus(wait));
    List<List<Meter.Call>> invocations = new ArrayList<>();
    invocations.add(measure(() -> pass(false)));
    while (!events.isEmpty()) {
      invocations.add(track(events.remove()));
    }
    return invocations;
  }

  private void pass(boolean discover) {
    assertThat(
            freshet
                .snapshotFreshness()
                .run(
                    discover
                        ? PassOptions.ofCommand(INTERVAL, Progress.NONE)
                        : PassOptions.ofTimer(INTERVAL)))
        .isEmpty();
  }

  /** What the event function does with one message. */
  List<Meter.Call> track(String message) {
    return measure(
        () -> Dispatcher.fromQueue(QueueName.EVENTS, message, freshet, Instance::dropped));
  }

  /** The gate checks that have been asked for. */
  List<Meter.Call> checkGates() {
    return measure(
        () -> {
          while (!checks.isEmpty()) {
            Dispatcher.fromQueue(QueueName.GATES, checks.remove(), freshet, Instance::dropped);
          }
        });
  }

  /** The body of {@code /staleness}, unpaged. */
  JsonNode staleness() {
    Assessment assessment = freshet.assessor().current();
    return AssetBodies.staleness(
            assessment, assessment.verdicts().values(), assessment.verdicts().values())
        .node();
  }

  private List<Meter.Call> measure(Runnable work) {
    meter.take();
    work.run();
    return meter.take();
  }

  private static void dropped(String why) {
    throw new IllegalStateException(why);
  }
}
