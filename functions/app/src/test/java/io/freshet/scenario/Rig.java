package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.Api;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.app.host.ConfiguredLakes;
import io.freshet.app.host.ConfiguredPlatforms;
import io.freshet.app.host.Dispatcher;
import io.freshet.app.host.Doctor;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.connector.notify.HttpSender;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.QueueName;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.ApiDescription;
import io.freshet.testkit.Tap;
import io.freshet.testkit.TestClock;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** The real use cases and API on a folder, with a clock and queues that the test drives. */
abstract class Rig {
  static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  static final String A = "sales.dbo.a";
  static final String B = "sales.dbo.b";
  static final String V = "sales.dbo.v";
  static final StorageException OUTAGE = StorageException.unavailable("Storage is down.", null);

  /** Stands for a process that dies: nothing that handles failures of storage catches it. */
  static final RuntimeException CRASH = new IllegalStateException("killed");

  private static final String LAKES =
      """
      timeZone: Europe/Berlin
      lakes:
        sales:
          url: Sales.Lakehouse
          aliases: [%s, %s]
      """
          .formatted(TestEvents.ADLS_URL, TestEvents.ONE_LAKE_URL);

  /** A message that is waiting for its time. */
  record Queued(Instant due, String text, Consumer<String> worker) {}

  @TempDir Path folder;

  final TestClock clock = new TestClock(at("03-02 12:00"));
  final Tap lakeCalls = new Tap();
  final Tap stateCalls = new Tap();
  StateStore state = new MemoryStore();
  final List<Queued> queued = new CopyOnWriteArrayList<>();
  final List<String> log = new CopyOnWriteArrayList<>();
  final Map<String, String> environment = new HashMap<>();
  StepSizes sizes = StepSizes.USUAL;
  Ports ports;
  Freshet freshet;
  Api api;

  /** A time in Berlin in 2026, such as {@code 03-02 07:00}. The 2nd of March is a Monday. */
  static Instant at(String local) {
    return LocalDateTime.parse("2026-" + local.replace(' ', 'T')).atZone(BERLIN).toInstant();
  }

  static String wire(String local) {
    return Times.wire(at(local));
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  static List<String> each(JsonNode array, String field) {
    return array.valueStream().map(item -> item.path(field).asText()).toList();
  }

  Path lake() {
    return folder.resolve("Sales.Lakehouse");
  }

  TestTable table(String name) {
    return new TestTable(lake().resolve("Tables/dbo").resolve(name));
  }

  /**
   * Starts, or restarts, on the same state. The text goes on from inside the lake {@code sales}.
   */
  void start(String moreConfig) {
    startWith(LAKES + moreConfig);
  }

  /** Starts with the usual gate, {@code morning}, and more of its keys, separated by semicolons. */
  void startGate(String keys) {
    Map<String, String> gate =
        new LinkedHashMap<>(
            Map.of(
                "sources",
                "[" + A + ", " + B + "]",
                "dayStarts",
                "18:00 previous day",
                "deadline",
                "07:00"));
    Stream.of(keys.split("; "))
        .filter(key -> !key.isEmpty())
        .forEach(key -> gate.put(key.split(":", 2)[0], key.split(":", 2)[1]));
    start(
        "gates:\n  morning:\n"
            + gate.entrySet().stream()
                .map(key -> "    " + key.getKey() + ": " + key.getValue() + "\n")
                .collect(Collectors.joining())
            + moreConfig());
  }

  /** What {@link #startGate} adds after the gate. */
  String moreConfig() {
    return "";
  }

  void startWith(String yaml) {
    Config config = new ConfigReader(environment).parse("freshet.yaml", yaml, folder);
    OpenLakes real = new ConfiguredLakes(config, SignIn.of(Map.of()));
    ports =
        new Ports(
            name -> lakeCalls.around(LakeFiles.class, real.files(name)),
            new ConfiguredPlatforms(config, SignIn.of(Map.of()), clock),
            new DeltaLogReader(new WorkerPool()),
            stateCalls.around(StateStore.class, state),
            new Queues(
                queue(text -> Dispatcher.fromQueue(QueueName.EVENTS, text, freshet, log::add)),
                queue(text -> Dispatcher.fromQueue(QueueName.GATES, text, freshet, log::add)),
                queue(text -> Dispatcher.fromQueue(QueueName.NOTIFY, text, freshet, log::add))),
            new HttpSender(),
            clock,
            new WorkerPool());
    freshet = Freshet.wire(config, ports, sizes);
    useKeys(ApiKeys.optional(environment));
  }

  void useKeys(ApiKeys keys) {
    api =
        new Api(
            new Api.Source() {
              @Override
              public Freshet freshet() {
                return freshet;
              }

              @Override
              public List<Finding> examine() {
                return Doctor.examine(freshet.config(), ports, SignIn.of(Map.of()), Progress.NONE);
              }
            },
            keys);
  }

  private WorkQueue queue(Consumer<String> worker) {
    return (text, delay) -> queued.add(new Queued(clock.instant().plus(delay), text, worker));
  }

  /** Runs the messages that are due. */
  void drain() {
    for (int round = 0;
        queued.stream().anyMatch(message -> !message.due().isAfter(clock.instant()));
        round++) {
      assertThat(round)
          .as("rounds of messages that beget messages")
          .isLessThan(sizes.equals(StepSizes.USUAL) ? 20 : 200);
      for (Queued message : queued) {
        if (!message.due().isAfter(clock.instant()) && queued.remove(message)) {
          message.worker().accept(message.text());
        }
      }
    }
  }

  List<String> pass() {
    return freshet.snapshotFreshness().run(PassOptions.ofTimer(Duration.ofDays(1)));
  }

  List<String> passAt(String local) {
    clock.set(at(local));
    return pass();
  }

  /** A pass, and the polls of platforms that it asks for. */
  void poll(String local) {
    passAt(local);
    drain();
  }

  /** Moves the clock with no pass, so that only queued work runs. */
  void waitUntil(String local) {
    clock.set(at(local));
    drain();
  }

  /** Posts the event for a table's commit, and runs what follows from it. */
  JsonNode announce(String table, long version) {
    return post(
        TestEvents.adls(
            "BlobRenamed",
            "RenameFile",
            "Tables/dbo/" + table + "/" + TestTable.commitFile(version)));
  }

  JsonNode post(Object events) {
    JsonNode answer = ok(call("POST", "events", events.toString()));
    drain();
    return answer;
  }

  void reportRefresh(String from, String to, String... views) {
    ok(
        call(
            "POST",
            "reports/refresh",
            new Fields()
                .texts("views", List.of(views))
                .time("startedAt", at(from))
                .time("endedAt", at(to))
                .toString()));
    drain();
  }

  /** Every answer is checked against the OpenAPI description. */
  Response call(String method, String route, String body, String... header) {
    URI uri = URI.create(route.startsWith("http") ? route : "http://localhost/api/v1/" + route);
    Map<String, String> headers = header.length == 0 ? Map.of() : Map.of(header[0], header[1]);
    Response response =
        api.handle(
            new Request(
                method,
                "http://localhost",
                uri.getRawPath(),
                Request.parseQuery(uri.getRawQuery()),
                headers,
                body),
            bug -> {
              throw bug;
            });
    ApiDescription.checkAnswer(
        method, uri.getRawPath(), response.status(), response.headers(), response.body());
    return response;
  }

  static JsonNode json(Response response) {
    JsonNode body = Json.parse("The answer", response.body());
    assertThat(hasNull(body)).as("a null in %s", body).isFalse();
    return body;
  }

  private static boolean hasNull(JsonNode node) {
    return node.isNull() || node.valueStream().anyMatch(Rig::hasNull);
  }

  static JsonNode ok(Response response) {
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return json(response);
  }

  JsonNode get(String route) {
    return ok(call("GET", route, ""));
  }

  JsonNode asset(String id) {
    return get("staleness?id=" + URLEncoder.encode(id, UTF_8)).path("assets").get(0);
  }

  String status(String id) {
    return asset(id).path("status").asText();
  }

  List<String> ids() {
    return each(get("staleness").path("assets"), "id");
  }

  /** The doctor's checks that have a value in a field, as text. */
  String checks(String field, String value) {
    return get("doctor")
        .path("checks")
        .valueStream()
        .filter(check -> check.path(field).asText().equals(value))
        .toList()
        .toString();
  }

  JsonNode gate() {
    return get("gates/morning");
  }

  String gateState() {
    return gate().path("state").asText();
  }

  /** One source's entry in the usual gate. */
  JsonNode source(String id) {
    return gate()
        .path("sources")
        .valueStream()
        .filter(source -> source.path("id").asText().equals(id))
        .findFirst()
        .orElseThrow();
  }

  /** The open incidents, each as its kind and its root cause. */
  List<String> openIncidents() {
    return get("incidents")
        .path("incidents")
        .valueStream()
        .filter(incident -> !incident.path("state").asText().equals("resolved"))
        .map(incident -> incident.path("kind").asText() + " " + incident.path("rootCause").asText())
        .toList();
  }

  /**
   * What a replay says of a gate on one date, as each period's state and the time that it opened.
   */
  List<String> replayed(String gate, String date) {
    GateConfig config = freshet.config().gate(gate).orElseThrow();
    LocalDate day = LocalDate.parse("2026-" + date);
    return freshet
        .history()
        .replay(
            config,
            config.periods().firstOf(day),
            config.periods().latestOf(day, clock.instant()),
            freshet.assessor().current())
        .stream()
        .map(
            each ->
                Words.wire(each.state())
                    + (each.readyAt() == null
                        ? ""
                        : " " + LocalTime.ofInstant(each.readyAt(), BERLIN)))
        .toList();
  }

  /** The names of the files in the usual gate's marker folder. */
  List<String> markers() {
    String[] names = markerFile("").toFile().list();
    return names == null ? List.of() : Stream.of(names).sorted().toList();
  }

  Path markerFile(String name) {
    return lake().resolve("Files/ready/morning").resolve(name);
  }

  JsonNode marker(String name) {
    try {
      return Json.parse(name, Files.readString(markerFile(name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
