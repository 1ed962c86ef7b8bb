package io.freshet.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Api;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.app.host.ConfiguredPlatforms;
import io.freshet.app.host.Dispatcher;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.event.QueueName;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.testkit.AllPlatforms;
import io.freshet.testkit.TestClock;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/**
 * A morning that leaves a row in every partition. Its lake is on OneLake by name, and in a folder
 * in fact.
 */
final class SampleStory implements AutoCloseable {
  static final String MARKER = "Files/ready/morning/2026-03-02.json";

  private static final String CONFIG =
      """
      lakes:
        sales:
          url: https://onelake.dfs.fabric.microsoft.com/Analytics/Sales.Lakehouse
          aliases: ['%s']
          refreshJobs: all
      platforms: {%s, %s}
      rules:
        - {match: sales.dbo.a, dueBy: '11:30', owner: loaders}
        - {match: sales.dbo.v, targetLag: 4h}
      gates:
        morning:
          sources: [sales.dbo.a, sales.dbo.b, sales.dbo.c]
          optional: {sales.dbo.c: '11:00'}
          views: [sales.dbo.v]
          deadline: '11:30'
          confirmWithin: 2h
          refresh: load
      notify: {hook: {type: webhook, url: 'http://127.0.0.1:1/', secret: '${SECRET}', kinds: [gate]}}
      %s\
      """;

  final Path lake;
  final List<String> notified = new CopyOnWriteArrayList<>();

  private final TestClock clock = new TestClock(at("11:15"));
  private final AllPlatforms platforms = new AllPlatforms(clock);
  private final Queue<Runnable> due = new ConcurrentLinkedQueue<>();
  private Freshet freshet;

  SampleStory(Path lake) {
    this.lake = lake;
  }

  private static Instant at(String time) {
    return Instant.parse("2026-03-02T" + time + ":00Z");
  }

  private TestTable table(String name) {
    return new TestTable(lake.resolve("Tables/dbo/" + name)).withId("id-of-" + name);
  }

  /** Starts an instance on some state, a minute after the story ends. */
  void resumeOn(StateStore state) {
    clock.set(at("12:01"));
    start(state);
  }

  private void start(StateStore state) {
    Config config =
        new ConfigReader(Map.of("SECRET", "secret"))
            .parse(
                "freshet.yaml",
                CONFIG.formatted(
                    TestEvents.ADLS_URL,
                    platforms.eventhouseEntry(),
                    platforms.databricksEntry(),
                    platforms.fabricConfig()),
                null);
    SignIn signIn = SignIn.of(Map.of());
    LakeFiles files = Lakes.open(LakeAddress.folder(lake.toString()), null, signIn);
    due.clear();
    freshet =
        Freshet.wire(
            config,
            new Ports(
                name -> files,
                new ConfiguredPlatforms(config, signIn, clock),
                new DeltaLogReader(new WorkerPool()),
                state,
                new Queues(
                    queue(
                        text ->
                            Dispatcher.fromQueue(
                                QueueName.EVENTS,
                                text,
                                freshet,
                                org.assertj.core.api.Assertions::fail)),
                    queue(
                        text ->
                            Dispatcher.fromQueue(QueueName.GATES, text, freshet, Assertions::fail)),
                    queue(
                        text ->
                            Dispatcher.fromQueue(
                                QueueName.NOTIFY, text, freshet, Assertions::fail))),
                (receiver, changes, publicUrl, now) -> {
                  changes.forEach(change -> notified.add(change.entry().title()));
                  return Optional.empty();
                },
                clock,
                new WorkerPool()));
  }

  private WorkQueue queue(Consumer<String> worker) {
    return (text, delay) -> {
      if (delay.isZero()) {
        due.add(() -> worker.accept(text));
      }
    };
  }

  /** Writes the lake, and lets Freshet follow it on the given state. */
  void tell(StateStore state) {
    Instant longAgo = at("01:00").minus(Duration.ofDays(24));
    TestTable a = table("a").partitionedBy("day").create(longAgo);
    IntStream.range(1, 24).forEach(day -> a.append(longAgo.plus(Duration.ofDays(day))));
    Stream.of("b", "c", "report 1").forEach(name -> table(name).create(longAgo));
    TestTable gone = table("gone").property(Traits.CHANGE_DATA_FEED, "true").create(longAgo);
    table("v").from("a", "b").create(longAgo.plusSeconds(60));
    table("broken").create(longAgo).raw("broken").append(longAgo);
    start(state);
    passAt("11:15");
    send(
        "PUT",
        "lineage",
        "{\"views\":[{\"id\":\"sales.dbo.report 1\",\"sources\":[\"sales.dbo.v\"]}]}");
    send("POST", "reports/load", "{\"id\":\"sales.dbo.b\"}");
    send("POST", "gates/morning/hold", "{\"reason\":\"Checking a\"}");
    send("POST", "gates/morning/release", "{\"reason\":\"It is sound\"}");
    send(
        "POST",
        "reports/refresh",
        "{\"views\":[\"sales.dbo.v\"],\"startedAt\":\"2026-03-02T02:00:00Z\",\"endedAt\":\"2026-03-02T02:05:00Z\"}");
    gone.drop();
    passAt("11:35");

    a.commit(at("11:40"), "WRITE", TestTable.add(7, new Fields().text("day", "2026-03-02")));
    clock.set(at("11:41"));
    send(
        "POST",
        "events",
        TestEvents.oneLake(
                "FileRenamed", "RenameFile", "Tables/dbo/a/" + TestTable.commitFile(a.version()))
            .toString());
    passAt("11:45");

    // The last pass has fanned out, and its batches are still on the queue.
    clock.set(at("12:00"));
    freshet
        .snapshotFreshness()
        .run(new PassOptions(Duration.ofMinutes(30), false, Progress.NONE, 4));
  }

  void passAt(String time) {
    clock.set(at(time));
    assertThat(freshet.snapshotFreshness().run(PassOptions.ofTimer(Duration.ofMinutes(30))))
        .isEmpty();
    drain();
  }

  private void drain() {
    for (Runnable work = due.poll(); work != null; work = due.poll()) {
      work.run();
    }
  }

  String send(String method, String route, String body) {
    URI uri = URI.create("/api/v1/" + route);
    Api api =
        new Api(
            new Api.Source() {
              @Override
              public Freshet freshet() {
                return freshet;
              }

              @Override
              public List<Finding> examine() {
                throw new UnsupportedOperationException("The doctor would sign in.");
              }
            },
            ApiKeys.optional(Map.of()));
    Response answer =
        api.handle(
            new Request(
                method,
                "https://freshet.example",
                uri.getRawPath(),
                Request.parseQuery(uri.getRawQuery()),
                Map.of(),
                body),
            bug -> {
              throw bug;
            });
    assertThat(method.equals("GET") || answer.status() == 200).as(answer.body()).isTrue();
    drain();
    return answer.body();
  }

  @Override
  public void close() {
    platforms.close();
  }
}
