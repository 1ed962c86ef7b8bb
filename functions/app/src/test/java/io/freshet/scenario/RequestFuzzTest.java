package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.app.host.Dispatcher;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.event.MessageCodec;
import io.freshet.core.model.event.QueueName;
import io.freshet.testkit.Fuzz;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every request gets an answer that the API describes, and never a 5xx. */
class RequestFuzzTest extends FuzzRig {
  private static final String COMMIT = "Tables/dbo/a/" + TestTable.commitFile(0);
  private static final List<String> READS =
      List.of(
          "staleness?status=stale,fresh&timeliness=late&lake=sales&limit=1&after=sales.dbo.a",
          "staleness?id=sales.dbo.v",
          "lineage?id=sales.dbo.v&direction=upstream&depth=1&format=mermaid",
          "refresh-plan?id=sales.dbo.v&limit=2",
          "advice?id=sales.dbo.a",
          "commits?id=sales.dbo.a&before=1&limit=1",
          "history?id=sales.dbo.v&from=2026-03-01T00:00:00Z&to=2026-03-03T00:00:00Z&format=csv",
          "history?at=2026-03-02T11:00:00Z&limit=1",
          "gates?date=2026-03-02",
          "gates/morning?date=2026-03-02&until=ready",
          "gates/morning?date=2026-03-02&until=ready&expires=1772600000&signature=00",
          "gates/morning/days?from=2026-03-01&to=2026-03-02",
          "incidents?state=open&owner=o",
          "changes?cursor=1-1&kind=verdict&type=gateReady&gate=morning&mode=trigger&limit=1",
          "ui/index.html");
  private static final List<List<String>> WRITES =
      List.of(
          List.of(
              "reports/refresh",
              """
              {"views": ["sales.dbo.v"], "startedAt": "2026-03-02T10:00:00Z", "endedAt": "2026-03-02T10:05:00Z"}\
              """),
          List.of("reports/load", "{\"id\": \"sales.dbo.a\", \"time\": \"2026-03-02T10:00:00Z\"}"),
          List.of("gates/morning/hold", "{\"reason\": \"Bad data\"}"),
          List.of("gates/morning/release", "{\"reason\": \"Mended\"}"),
          List.of("gates/morning/force", "{\"reason\": \"Go\", \"date\": \"2026-03-02\"}"),
          List.of("gates/morning/resignal", "{\"reason\": \"Again\", \"date\": \"2026-03-02\"}"),
          List.of("incidents/1/acknowledge", "{\"reason\": \"On it\"}"));
  private static final List<String> EVENTS =
      Stream.of(
              TestEvents.adls("BlobCreated", "FlushWithClose", COMMIT).text("id", "1"),
              TestEvents.asCloudEvent(TestEvents.adls("BlobRenamed", "RenameFile", COMMIT))
                  .text("id", "2"),
              TestEvents.adls("DirectoryRenamed", "RenameDirectory", "Tables/dbo")
                  .text("id", "3")
                  .object(
                      "data",
                      new Fields()
                          .text(
                              "sourceUrl",
                              "https://acme.dfs.core.windows.net/lake/sales/Tables/old")),
              TestEvents.oneLake("FileRenamed", "RenameFile", COMMIT),
              TestEvents.oneLake("FolderDeleted", "DeleteDirectory", "Tables/dbo/b"),
              new Fields()
                  .text("eventType", "Microsoft.EventGrid.SubscriptionValidationEvent")
                  .object("data", new Fields().text("validationCode", "c")),
              new Fields()
                  .text("type", "Microsoft.Fabric.ItemJobSucceeded")
                  .object(
                      "data",
                      new Fields()
                          .text("workspaceId", TestEvents.WORKSPACE)
                          .text("itemId", TestEvents.ITEM)
                          .text("jobInstanceId", "run")
                          .text("jobType", "MaterializedLakeViews")
                          .text("jobStatus", "Completed")
                          .text("jobStartTime", "2026-03-02T10:30:00.1234567")
                          .text("jobEndTime", "2026-03-02T10:40:00")))
          .map(Fields::toString)
          .toList();

  @BeforeEach
  void begin() {
    table("w").create(at("02-02 12:00"));
    startGate("views: [sales.dbo.v]");
    assertStillWorks();
  }

  private static boolean isTaken(Response response) {
    assertThat(response.status()).as("%.300s", response.body()).isLessThan(500);
    return response.status() < 400;
  }

  private boolean write(String method, String route, String body) {
    boolean taken = isTaken(call(method, route, body));
    if (taken) {
      assertStillWorks();
    }
    return taken;
  }

  @Test
  void pathsAndQueries() {
    Fuzz.run(
        "paths and queries",
        1_000,
        mutator -> {
          String[] sample = mutator.oneOf(READS).split("\\?", 2);
          Map<String, String> query = Request.parseQuery(sample.length == 1 ? "" : sample[1]);
          boolean inPath = query.isEmpty() || mutator.below(5) == 0;
          if (!inPath) {
            String name = mutator.oneOf(List.copyOf(query.keySet()));
            if (mutator.below(8) == 0) {
              query.put(mutator.text(name), query.remove(name));
            } else {
              query.put(name, mutator.text(mutator.below(3) == 0 ? "" : query.get(name)));
            }
          }
          String path = "/api/v1/" + (inPath ? mutator.text(sample[0]) : sample[0]);
          return isTaken(
              api.handle(
                  new Request("GET", "http://localhost", path, query, Map.of(), ""),
                  bug -> {
                    throw bug;
                  }));
        });
  }

  @Test
  void cursors() {
    Fuzz.run(
        "cursors",
        500,
        mutator -> {
          String cursor =
              mutator.below(3) == 0
                  ? mutator.below(3) + "-" + mutator.below(20)
                  : mutator.text("1-2");
          return isTaken(
              call(
                  "GET",
                  "changes?mode="
                      + mutator.oneOf(List.of("feed", "trigger"))
                      + "&cursor="
                      + URLEncoder.encode(cursor, UTF_8),
                  ""));
        });
  }

  @Test
  void reportsAndControls() {
    Fuzz.run(
        "reports and controls",
        300,
        mutator -> {
          List<String> sample = mutator.oneOf(WRITES);
          return write("POST", sample.get(0), mutator.json(sample.get(1)));
        });
  }

  @Test
  void reportedLineage() {
    Fuzz.run(
        "reported lineage",
        120,
        mutator ->
            write(
                "PUT",
                "lineage",
                mutator.json(
                    "{\"views\": [{\"id\": \"sales.dbo.w\", \"sources\": " + SOURCES + "}]}")));
  }

  @Test
  void events() {
    List<String> before = ids();
    Fuzz.run(
        "events",
        500,
        mutator -> {
          String event = mutator.oneOf(EVENTS);
          boolean taken =
              isTaken(
                  call(
                      "POST",
                      "events",
                      mutator.json(mutator.below(2) == 0 ? event : "[" + event + "]")));
          // A message that throws would come again until the queue gives it up.
          drain();
          return taken;
        });
    assertStillWorks();
    assertThat(ids()).containsExactlyElementsOf(before);
  }

  @Test
  void queueMessages() {
    List<String> samples = new ArrayList<>(EVENTS);
    samples.addAll(
        List.of(
            MessageCodec.encode(Hint.commit("sales", "Tables/dbo/a", 1)),
            MessageCodec.encode(Hint.folder("sales", "Tables/dbo")),
            MessageCodec.encode(new Message.GateCheck("morning", at("03-02 12:00"))),
            "{\"freshetPlatform\": \"sales\", \"intervalSeconds\": 300}",
            "{\"receiver\": \"hook\"}"));
    Fuzz.run(
        "queue messages",
        500,
        mutator -> {
          String json = mutator.json(mutator.oneOf(samples));
          String message =
              mutator.below(2) == 0
                  ? json
                  : Base64.getEncoder().encodeToString(mutator.bytes(json.getBytes(UTF_8)));
          log.clear();
          Dispatcher.fromQueue(QueueName.EVENTS, message, freshet, log::add);
          boolean taken = log.isEmpty();
          Dispatcher.fromQueue(QueueName.GATES, message, freshet, log::add);
          Dispatcher.fromQueue(QueueName.NOTIFY, message, freshet, log::add);
          drain();
          return taken;
        });
    assertStillWorks();
  }
}
