package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.host.Dispatcher;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.event.QueueName;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrackingTest extends Rig {
  private static final String LOG = "Tables/dbo/a/_delta_log/";

  private TestTable a;

  @BeforeEach
  void createAFreshView() {
    a = table("a").create(at("02-28 01:00"));
    table("v").from("a").create(at("02-28 09:00"));
    start("");
  }

  private void appendUpTo(long version, String local) {
    while (a.version() < version) {
      a.append(at(local).plusSeconds(a.version() + 1));
    }
  }

  private List<String> versions() {
    return each(get("commits?id=" + A).path("commits"), "version");
  }

  @Test
  void eventsInAnyOrderStoreEachVersionOnce() {
    appendUpTo(5, "02-28 02:00");
    pass();
    a.append(at("03-02 01:00")).raw("");
    String seventh = "Tables/dbo/a/" + TestTable.commitFile(7);

    assertThat(post(TestEvents.adls("BlobCreated", "CreateFile", seventh)).path("ignored").asInt())
        .isEqualTo(1);
    announce("a", 6);
    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(6);
    assertThat(status(A)).isEqualTo("fresh");

    a.nextIs(7).append(at("03-02 01:01"));
    post(TestEvents.adls("BlobCreated", "FlushWithClose", seventh));
    post(TestEvents.adls("BlobCreated", "FlushWithClose", seventh));
    announce("a", 6);
    assertThat(versions()).containsExactly("7", "6", "5", "4", "3", "2", "1", "0");
  }

  @Test
  void noiseCostsNoStorageCall() {
    pass();
    lakeCalls.take();
    stateCalls.take();
    String name = "00000000000000000001";
    List<Fields> noise = new ArrayList<>();
    Stream.of(
            "." + name + ".json.4be1.tmp",
            name + ".crc",
            "." + name + ".json.crc",
            "_stats/" + name + ".json",
            "_last_stats",
            "_last_checkpoint",
            name + ".checkpoint.parquet",
            "_staged_commits/" + name + ".4be1.json",
            name + "." + name + ".compacted.json",
            "9" + name.substring(1) + ".json")
        .forEach(file -> noise.add(TestEvents.adls("BlobCreated", "PutBlob", LOG + file)));
    noise.add(TestEvents.adls("BlobDeleted", "DeleteFile", LOG + name + ".json"));
    noise.add(TestEvents.adls("DirectoryDeleted", "DeleteDirectory", LOG + "_stats"));
    noise.add(TestEvents.adls("BlobCreated", "PutBlob", "../other/_delta_log/" + name + ".json"));
    noise.add(
        TestEvents.storage(
            "stranger", "lake", "BlobCreated", "PutBlob", "sales/" + LOG + name + ".json"));
    noise.add(
        TestEvents.storage(
            "acme", "lake", "BlobCreated", "PutBlob", "sales2/" + LOG + name + ".json"));
    noise.add(new Fields().text("type", "Something.Else"));

    assertThat(post(noise).toString()).isEqualTo("{\"accepted\":0,\"ignored\":16}");
    assertThat(lakeCalls.take()).isEmpty();
    assertThat(stateCalls.take()).isEmpty();
    assertThat(get("health").path("eventsIgnored").asInt()).isEqualTo(16);
  }

  @Test
  void everyKindOfEventFindsItsTable() {
    pass();
    List<Function<String, Object>> forms =
        List.of(
            path -> TestEvents.adls("BlobCreated", "PutBlob", path),
            path -> TestEvents.asCloudEvent(TestEvents.adls("BlobRenamed", "RenameFile", path)),
            path -> List.of(TestEvents.oneLake("FileRenamed", "RenameFile", path)),
            path -> TestEvents.oneLake("FileCreated", "FlushWithClose", path));
    for (Function<String, Object> form : forms) {
      a.append(at("03-02 01:00"));
      assertThat(
              post(form.apply("Tables/dbo/a/" + TestTable.commitFile(a.version())))
                  .path("accepted")
                  .asInt())
          .isEqualTo(1);
      assertThat(asset(A).path("latestVersion").asLong()).isEqualTo(a.version());
    }
    assertThat(get("health").path("lastEventAt").asText()).isEqualTo(wire("03-02 12:00"));
  }

  @Test
  void aQueueMessageIsPlainOrBase64AndAMalformedOneIsDropped() {
    pass();
    String event =
        TestEvents.adls("BlobCreated", "PutBlob", "Tables/dbo/a/" + TestTable.commitFile(1))
            .toString();
    for (String message :
        List.of(event, Base64.getEncoder().encodeToString(event.getBytes(UTF_8)))) {
      a.append(at("03-02 01:00"));
      Dispatcher.fromQueue(QueueName.EVENTS, message, freshet, log::add);
      assertThat(asset(A).path("latestVersion").asLong()).isEqualTo(a.version());
    }
    Stream.of("", "{", "not base64!", "42", "e30=")
        .forEach(message -> Dispatcher.fromQueue(QueueName.EVENTS, message, freshet, log::add));
    assertThat(log).hasSize(5).allMatch(line -> line.startsWith("Dropped a malformed message."));
  }

  @Test
  void anEventThatMeetsAnOutageIsTriedAgain() {
    pass();
    a.append(at("03-02 01:00"));
    String event =
        TestEvents.adls("BlobCreated", "PutBlob", "Tables/dbo/a/" + TestTable.commitFile(1))
            .toString();
    lakeCalls.failBefore(call -> true, OUTAGE);

    assertThatThrownBy(() -> Dispatcher.fromQueue(QueueName.EVENTS, event, freshet, log::add))
        .hasMessageContaining("Storage is down");
    assertThat(ok(call("POST", "events", event)).path("accepted").asInt()).isEqualTo(1);
    lakeCalls.heal();
    drain();
    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void aPassFindsCommitsThatRaisedNoEvent() {
    appendUpTo(4, "02-28 02:00");
    passAt("03-02 00:30");
    a.append(at("03-02 01:00")).append(at("03-02 02:00")).append(at("03-02 03:00"));
    passAt("03-02 12:00");

    JsonNode commits = get("commits?limit=3&id=" + A).path("commits");
    assertThat(each(commits, "time"))
        .containsExactly(wire("03-02 03:00"), wire("03-02 02:00"), wire("03-02 01:00"));
    assertThat(commits.get(0).path("rowsAdded").asInt()).isEqualTo(10);
    assertThat(commits.get(0).path("bytesAdded").asInt()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 40, 45})
  void aRecreatedTableIsNoticedAtAnyVersion(long reached) {
    appendUpTo(40, "02-28 02:00");
    pass();
    a.drop().createEmpty(at("03-02 01:00"));
    while (a.version() < reached) {
      a.commit(at("03-02 02:00"), "SET TBLPROPERTIES", a.metadata());
    }
    pass();

    assertThat(asset(A).path("tableId").asText()).isEqualTo(a.id());
    assertThat(asset(A).has("lastDataChangeVersion")).isFalse();
    assertThat(versions()).hasSize((int) reached + 1);
    assertThat(each(get("commits?id=" + A).path("commits"), "kind")).doesNotContain("data");
    assertThat(asset(V).path("staleSince").asText()).isEqualTo(wire("03-02 01:00"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewIdWhileVersionsRunOnIsANewTable(boolean seenBefore) {
    appendUpTo(3, "02-28 02:00");
    if (seenBefore) {
      pass();
    }
    a.commit(at("03-02 01:00"), "REPLACE TABLE", a.newId().metadata(), TestTable.REMOVE);
    pass();

    assertThat(versions()).containsExactly("4");
    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void aTableSwappedForAnOlderOneMakesItsViewsStale() {
    pass();
    a.drop().create(at("01-01 01:00"));
    pass();

    assertThat(asset(V).path("reason").asText()).contains("a was replaced by another table");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTableRenamedIntoPlaceMakesItsViewsStale(boolean seenHalfway) throws IOException {
    TestTable next = new TestTable(folder.resolve("next")).create(at("02-28 08:00"));
    Files.setLastModifiedTime(next.path(TestTable.commitFile(0)), FileTime.from(at("02-28 08:00")));
    pass();
    a.drop();
    if (seenHalfway) {
      pass();
    }
    Files.move(next.path(""), a.path(""));
    passAt("03-02 13:00");
    assertThat(asset(V).path("staleSince").asText()).isEqualTo(wire("03-02 12:00"));

    table("v").nextIs(1).overwrite(at("03-02 13:01"));
    passAt("03-02 13:05");
    assertThat(status(V)).isEqualTo("fresh");
  }

  @Test
  void oddNamesStayDistinct() {
    pass();
    List<String> names = List.of("1-20 3", "it's", "a%20b", "a b", "a+b", "q#1", "売上");
    for (String name : names) {
      table(name).create(at("02-28 01:00"));
      announce(name, 0);
    }
    table("all").from(names.toArray(String[]::new)).create(at("02-28 02:00"));
    announce("all", 0);

    for (String name : names) {
      assertThat(asset("sales.dbo." + name).path("name").asText()).isEqualTo(name);
    }
    assertThat(status("sales.dbo.all")).isEqualTo("fresh");
    assertThat(each(get("lineage?id=sales.dbo.all").path("edges"), "from"))
        .doesNotHaveDuplicates()
        .hasSize(7);
    assertThat(
            call("GET", "lineage?id=sales.dbo.all&format=mermaid", "")
                .body()
                .lines()
                .filter(line -> line.contains(":::"))
                .map(line -> line.split("\"")[1]))
        .doesNotHaveDuplicates()
        .hasSize(8);
    assertThat(call("GET", "lineage?format=dot", "").body())
        .contains("\"sales.dbo.q#1\" -> \"sales.dbo.all\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"version\":10}", "{\"version\":90}", "{\"vers"})
  void aBadCheckpointHintIsIgnored(String hint) {
    TestTable view =
        table("w")
            .from("a")
            .create(at("02-28 02:00"))
            .nextIs(20)
            .overwrite(at("02-28 03:00"))
            .checkpoint()
            .cleanBelow(20);
    IntStream.range(0, 3).forEach(i -> view.overwrite(at("02-28 04:00")));
    view.file("_delta_log/_last_checkpoint", hint);
    pass();

    assertThat(asset("sales.dbo.w").path("latestVersion").asInt()).isEqualTo(23);
    assertThat(texts(asset("sales.dbo.w").path("sources"))).containsExactly(A);
    assertThat(lakeCalls.take())
        .filteredOn(call -> call.endsWith("w/_delta_log/_last_checkpoint"))
        .hasSize(1);
  }

  @Test
  void commitsThatAgedOutLeaveABoundAndAWarning() {
    appendUpTo(12, "02-28 02:00");
    pass();
    a.nextIs(100).optimize(at("03-02 01:00")).checkpoint().cleanBelow(100);
    IntStream.range(0, 3).forEach(i -> a.optimize(at("03-02 02:00")));
    pass();

    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(103);
    assertThat(asset(A).has("lastDataChangeTime")).isFalse();
    assertThat(asset(A).path("lastDataChangeNoLaterThan").asText()).isEqualTo(wire("03-02 01:00"));
    assertThat(asset(A).path("warnings").toString()).contains("gap", "13 to 99");
    assertThat(status(V)).isEqualTo("unknown");
    assertThat(versions()).hasSize(17);
  }

  @Test
  void aCopiedLogKeepsItsAge() throws IOException {
    pass();
    byte[] commit = Files.readAllBytes(a.path(TestTable.commitFile(0)));
    for (TestTable copy : List.of(a.drop(), table("copy"))) {
      Files.setLastModifiedTime(
          TestTable.write(copy.path(TestTable.commitFile(0)), commit),
          FileTime.from(at("03-02 12:30")));
    }
    passAt("03-02 13:00");

    assertThat(asset("sales.dbo.copy").path("lastDataChangeTime").asText())
        .isEqualTo(wire("02-28 01:00"));
    assertThat(asset(A).path("lastDataChangeTime").asText()).isEqualTo(wire("02-28 01:00"));
    assertThat(status(V)).isEqualTo("fresh");
  }

  @Test
  void aCommitFromTheFutureTakesItsFilesTime() throws IOException {
    a.append(at("12-01 01:00"));
    Files.setLastModifiedTime(a.path(TestTable.commitFile(1)), FileTime.from(at("03-02 11:00")));
    pass();

    assertThat(asset(A).path("lastDataChangeTime").asText()).isEqualTo(wire("03-02 11:00"));
    assertThat(asset(A).path("warnings").toString()).contains("future");
  }

  @Test
  void anUnchangedTableCostsTwoCallsAndNoWrite() {
    appendUpTo(50, "02-28 02:00");
    pass();
    lakeCalls.take();
    stateCalls.take();
    passAt("03-02 12:05");

    List<String> calls = lakeCalls.take();
    assertThat(calls)
        .noneMatch(call -> call.startsWith("list"))
        .filteredOn(call -> call.contains("dbo/a/"))
        .hasSize(2);
    assertThat(stateCalls.take())
        .filteredOn(call -> call.startsWith("put"))
        .containsExactly("putAll lakes", "putAll snapshots", "putAll meta");
  }

  @Test
  void firstSightOfALongLogReadsLittle() {
    // Only the log's two ends are written. The calls show that nothing between is asked for.
    a.nextIs(99_950);
    appendUpTo(99_990, "02-28 02:00");
    a.checkpoint();
    appendUpTo(99_999, "02-28 02:00");
    // Dating a stale view would read further back.
    TestTable.deleteTree(lake().resolve("Tables/dbo/v"));
    pass();

    assertThat(lakeCalls.take())
        .filteredOn(call -> call.contains("dbo/a/"))
        .hasSizeLessThan(30)
        .filteredOn(call -> call.startsWith("list"))
        .containsExactly("list Tables/dbo/a/_delta_log 00000000000000099990");
    assertThat(asset(A).path("lastDataChangeVersion").asInt()).isEqualTo(99_999);
  }

  @Test
  void commitsPageThroughTheWholeHistory() {
    pass();
    appendUpTo(70, "02-28 02:00");
    pass();
    List<String> seen = new ArrayList<>();
    for (String link = "commits?limit=16&id=" + A;
        !link.isEmpty();
        link = get(link).path("nextLink").asText()) {
      seen.addAll(each(get(link).path("commits"), "version"));
    }

    assertThat(seen)
        .isEqualTo(IntStream.rangeClosed(0, 70).mapToObj(i -> String.valueOf(70 - i)).toList());
  }
}
