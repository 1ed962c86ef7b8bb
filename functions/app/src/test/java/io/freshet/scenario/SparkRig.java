package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.port.StepSizes;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Writes tables and sends the events that Spark's agent sends for such writes. */
abstract class SparkRig extends Rig {
  static final String CSV = "Files/in/today.csv";

  /** With these, a lake of three tables has an index of names. */
  static final StepSizes SMALL = new StepSizes(Duration.ofSeconds(25), 200, 2);

  private final Map<String, TestTable> tables = new HashMap<>();
  private int runs;

  void startWithTwoSources() {
    sizes = SMALL;
    known("a").create(at("03-01 00:00"));
    known("b").create(at("03-01 00:00"));
    start("");
    passAt("03-01 00:30");
  }

  TestTable known(String name) {
    return tables.computeIfAbsent(name, this::table);
  }

  /** A name with a slash is a file, and one that ends in {@code @3} has that version. */
  private ObjectNode dataset(String name) {
    String[] parts = name.split("@", 2);
    ObjectNode dataset =
        new Fields()
            .text("namespace", "file")
            .text(
                "name",
                lake().resolve(name.contains("/") ? name : "Tables/dbo/" + parts[0]).toString())
            .node();
    if (parts.length == 2) {
      dataset.withObject("/facets/version").put("datasetVersion", parts[1]);
    }
    return dataset;
  }

  ObjectNode event(String type, String run, Instant time, String output, String... inputs) {
    ObjectNode event =
        new Fields()
            .text("eventType", type)
            .time("eventTime", time)
            .object("run", new Fields().text("runId", run))
            .object("job", new Fields().text("namespace", "test").text("name", "nightly"))
            .node();
    event.putArray("outputs").add(dataset(output));
    event.putArray("inputs").addAll(Stream.of(inputs).map(this::dataset).toList());
    return event;
  }

  JsonNode send(Object events) {
    JsonNode answer = ok(call("POST", "lineage", events.toString()));
    drain();
    return answer;
  }

  /** A run that takes ten minutes, and commits a second before its end. */
  void run(
      String start,
      BiConsumer<TestTable, Instant> write,
      String sql,
      String output,
      String... inputs) {
    String id = "run-" + ++runs;
    Instant end = at(start).plusSeconds(600);
    clock.set(end);
    write.accept(known(output), end.minusSeconds(1));
    for (ObjectNode event :
        List.of(
            event("START", id, at(start), output, inputs),
            event("COMPLETE", id, end, output, inputs))) {
      event.withObject("/job/facets/sql").put("query", sql);
      send(event);
    }
  }

  void build(String start, String output, String... inputs) {
    run(start, TestTable::create, "", output, inputs);
  }

  void append(String start, String output, String... inputs) {
    run(start, TestTable::append, "", output, inputs);
  }

  void overwrite(String start, String output, String... inputs) {
    run(start, TestTable::overwrite, "", output, inputs);
  }

  void merge(String start, String using, String output, String... inputs) {
    run(
        start,
        (table, time) -> table.commit(time, "MERGE", TestTable.add(1)),
        using.isEmpty()
            ? ""
            : "MERGE INTO dbo."
                + output
                + " USING "
                + using
                + " s ON true WHEN NOT MATCHED THEN INSERT *",
        output,
        inputs);
  }

  /** A load by a writer that sends no events. */
  void load(String time, String name) {
    known(name).append(at(time));
    passAt(time);
  }

  /**
   * The view's verdict, on which this instance, a new one, and a new one that reads only its
   * upstream must agree.
   */
  JsonNode view() {
    pass();
    JsonNode kept = asset(V);

    Freshet instance = freshet;
    freshet = Freshet.wire(freshet.config(), ports, sizes);
    assertThat(asset(V)).isEqualTo(kept);
    get("staleness");
    assertThat(asset(V)).isEqualTo(kept);
    freshet = instance;

    return kept;
  }

  void assertView(String status, String... sources) {
    JsonNode view = view();
    assertThat(texts(view.path("sources"))).as("%s", view).containsExactly(sources);
    assertThat(view.path("status").asText()).as("%s", view).isEqualTo(status);
  }
}
