package io.freshet.simulated;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Unity Catalog's tables and credentials, and the pipelines and jobs that refresh its views. */
public final class SimulatedDatabricks extends SimulatedService {
  private static final Pattern PIPELINE =
      Pattern.compile("/api/2\\.0/pipelines/([^/]+)(/updates|/events)?");
  private static final String CATALOG = "/api/2.1/unity-catalog/";
  private static final Pattern DELTA_TABLE =
      Pattern.compile(CATALOG + "delta/v1/catalogs/([^/]+)/schemas/([^/]+)/tables/([^/]+)");
  private static final Duration UPDATE_TAKES = Duration.ofMinutes(1);

  private final Map<String, Table> tables = new ConcurrentSkipListMap<>();
  private final Map<String, Fields> credentials = new ConcurrentHashMap<>();
  private final Map<String, Fields> functions = new ConcurrentHashMap<>();
  private final Map<String, SimulatedCommits> commits = new ConcurrentHashMap<>();
  private final List<Update> updates = new CopyOnWriteArrayList<>();
  private final List<Fields> jobs = new CopyOnWriteArrayList<>();

  /** A table or view, whose fields can be set. */
  public record Table(Fields fields) {
    public Table column(String name, String type) {
      fields
          .node()
          .withArray("columns")
          .add(new Fields().text("name", name).text("type_name", type).node());
      return this;
    }

    /** Adds a dependency of a view on a {@code function}, a {@code volume} or the like. */
    public Table uses(String kind, String fullName) {
      fields
          .node()
          .withObjectProperty("view_dependencies")
          .withArray("dependencies")
          .add(dependency(kind, fullName).node());
      return this;
    }

    public Table query(String sql) {
      fields.text("view_definition", sql);
      return this;
    }

    private String text(String field) {
      return fields.node().path(field).asText();
    }

    /** A list of tables leaves their dependencies out. */
    private Fields listed() {
      Fields listed = new Fields();
      listed.node().setAll(fields.node());
      listed.node().remove("view_dependencies");
      return listed;
    }
  }

  /** An update, which takes a minute. Its events are newest first. */
  public record Update(String pipeline, Instant start, Fields fields, List<Fields> events) {
    /** Adds a view's refresh. The issues are the reasons why it could not be incremental. */
    public Update flow(String view, String status, String technique, String... issues) {
      Fields chosen =
          new Fields()
              .text("maintenance_type", "MAINTENANCE_TYPE_" + technique)
              .flag("is_chosen", true);
      Fields passedOver =
          new Fields()
              .text("maintenance_type", "MAINTENANCE_TYPE_ROW_BASED")
              .objects(
                  "incrementalization_issues",
                  List.of(issues),
                  issue ->
                      new Fields()
                          .text("issue_type", issue)
                          .flag("prevent_incrementalization", true));
      event(
          view,
          1,
          "planning_information",
          new Fields().objects("technique_information", List.of(passedOver, chosen), each -> each));
      return event(view, 2, "flow_progress", new Fields().text("status", status));
    }

    public Update streamed(String table, long rows) {
      return event(
          table,
          2,
          "flow_progress",
          new Fields()
              .text("status", "COMPLETED")
              .object("metrics", new Fields().number("num_output_rows", rows)));
    }

    /** An event of a flow that has a name of its own, as one of several into a table does. */
    public Update flowInto(String table, String flow, String status, long rows) {
      Fields progress = new Fields().text("status", status);
      if (status.equals("COMPLETED")) {
        progress.object("metrics", new Fields().number("num_output_rows", rows));
      }
      event(flow, 2, "flow_progress", progress);
      events.get(1).node().withObjectProperty("origin").put("dataset_name", table);
      return this;
    }

    private Update event(@Nullable String flow, long second, String type, Fields details) {
      events.add(
          Math.min(1, events.size()),
          new Fields()
              .text("event_type", type)
              .time("timestamp", start.plusSeconds(second))
              .object(
                  "origin",
                  new Fields()
                      .text("update_id", fields.node().path("update_id").asText())
                      .text("flow_name", flow))
              .object("details", new Fields().object(type, details)));
      return this;
    }
  }

  public Table table(String fullName, String location) {
    Table table = add(fullName, "EXTERNAL");
    table.fields().text("data_source_format", "DELTA").text("storage_location", location);
    return table;
  }

  public Table view(String fullName, String... sources) {
    Table view = add(fullName, "VIEW");
    Fields reads =
        new Fields()
            .objects("dependencies", List.of(sources), source -> dependency("table", source));
    view.fields().object("view_dependencies", reads);
    return view;
  }

  private static Fields dependency(String kind, String fullName) {
    String field = kind + (kind.equals("connection") ? "_name" : "_full_name");
    return new Fields().object(kind, new Fields().text(field, fullName));
  }

  /** A SQL function that reads tables and calls functions. Returns it, for setting other fields. */
  public Fields function(String fullName, List<String> reads, List<String> calls) {
    List<Fields> all =
        Stream.concat(
                reads.stream().map(name -> dependency("table", name)),
                calls.stream().map(name -> dependency("function", name)))
            .toList();
    Fields function =
        new Fields()
            .text("full_name", fullName)
            .text("routine_body", "SQL")
            .object(
                "routine_dependencies", new Fields().objects("dependencies", all, each -> each));
    functions.put(fullName, function);
    return function;
  }

  /** Makes a table catalog-managed, at version 0. */
  public SimulatedCommits manage(Table table) {
    table
        .fields()
        .text("table_type", "MANAGED")
        .object("properties", new Fields().text("delta.feature.catalogManaged", "supported"));
    SimulatedCommits ratified = new SimulatedCommits(table.fields().node());
    commits.put(table.text("full_name"), ratified);
    return ratified;
  }

  public Table materializedView(String fullName, String pipeline, String... sources) {
    Table view = view(fullName, sources);
    view.fields().text("table_type", "MATERIALIZED_VIEW").text("pipeline_id", pipeline);
    return view;
  }

  private Table add(String fullName, String type) {
    String[] parts = fullName.split("\\.", -1);
    Table table =
        new Table(
            new Fields()
                .text("full_name", fullName)
                .text("catalog_name", parts[0])
                .text("schema_name", parts[1])
                .text("name", parts[2])
                .text("table_id", UUID.randomUUID().toString())
                .text("table_type", type));
    tables.put(fullName, table);
    return table;
  }

  /** Gives out credentials for a table. Until this is called they are refused, as by default. */
  public void vend(Table table, String url, String sas, Instant until) {
    credentials.put(
        table.text("table_id"),
        new Fields()
            .text("url", url)
            .number("expiration_time", until.toEpochMilli())
            .object("azure_user_delegation_sas", new Fields().text("sas_token", sas)));
  }

  public Update update(String pipeline, Instant start, String state) {
    Update update =
        new Update(
            pipeline,
            start,
            new Fields()
                .text("update_id", UUID.randomUUID().toString())
                .text("state", state)
                .number("creation_time", start.toEpochMilli()),
            new CopyOnWriteArrayList<>());
    updates.add(0, update);
    return update.event(
        null, UPDATE_TAKES.toSeconds(), "update_progress", new Fields().text("state", state));
  }

  /** A job that runs the pipeline, with one setting: {@code schedule} or {@code trigger}. */
  public Fields job(String pipeline, String setting, Fields value) {
    return job(pipeline, new Fields().object(setting, value));
  }

  /** A job with these settings that runs the pipeline. Returns its task, for setting more of it. */
  public Fields job(String pipeline, Fields settings) {
    Fields task = new Fields().text("pipeline_id", pipeline);
    settings.objects("tasks", List.of(task), each -> new Fields().object("pipeline_task", each));
    jobs.add(new Fields().object("settings", settings));
    return task;
  }

  @Override
  protected Fields error(String code) {
    return new Fields()
        .text("error_code", code)
        .text("message", "Request " + UUID.randomUUID() + " failed.");
  }

  @Override
  public Answer answer(Call call) {
    Matcher pipeline = PIPELINE.matcher(call.path());
    Matcher delta = DELTA_TABLE.matcher(call.path());
    if (call.method().equals("POST")
        && call.path().equals("/api/2.0/unity-catalog/temporary-table-credentials")) {
      return Optional.ofNullable(credentials.get(call.body().path("table_id").asText()))
          .map(Answer::ok)
          .orElseGet(() -> failure(403, "PERMISSION_DENIED"));
    } else if (!call.method().equals("GET")) {
      return failure(404, "ENDPOINT_NOT_FOUND");
    } else if (pipeline.matches()) {
      return ofPipeline(call, pipeline.group(1), requireNonNullElse(pipeline.group(2), ""));
    } else if (call.path().equals("/api/2.2/jobs/list")) {
      return list(call, "jobs", jobs);
    } else if (delta.matches()) {
      return found(commits.get(delta.replaceFirst("$1.$2.$3")), SimulatedCommits::loaded);
    } else if (call.path().startsWith(CATALOG + "functions/")) {
      return found(functions.get(call.path().replace(CATALOG + "functions/", "")), each -> each);
    }
    return ofCatalog(call);
  }

  private Answer ofPipeline(Call call, String id, String part) {
    List<Update> own = updates.stream().filter(update -> update.pipeline().equals(id)).toList();
    if (call.query().containsKey("page_token") && call.query().containsKey("filter")) {
      return failure(400, "INVALID_PARAMETER_VALUE");
    }
    return switch (part) {
      case "/updates" -> list(call, "updates", own.stream().map(Update::fields).toList());
      case "/events" ->
          list(call, "events", own.stream().flatMap(update -> update.events().stream()).toList());
      default -> Answer.ok(new Fields().object("spec", new Fields().text("id", id)));
    };
  }

  private Answer ofCatalog(Call call) {
    List<Table> inCatalog =
        tables.values().stream()
            .filter(table -> table.text("catalog_name").equals(call.query().get("catalog_name")))
            .toList();
    if (call.path().equals(CATALOG + "schemas") && !inCatalog.isEmpty()) {
      return list(
          call,
          "schemas",
          Stream.concat(
                  Stream.of("information_schema"),
                  inCatalog.stream().map(table -> table.text("schema_name")))
              .distinct()
              .map(name -> new Fields().text("name", name))
              .toList());
    } else if (call.path().equals(CATALOG + "tables") && !inCatalog.isEmpty()) {
      return list(
          call,
          "tables",
          inCatalog.stream()
              .filter(table -> table.text("schema_name").equals(call.query().get("schema_name")))
              .map(Table::listed)
              .toList());
    }
    return found(tables.get(call.path().replace(CATALOG + "tables/", "")), Table::fields);
  }

  private <T> Answer found(@Nullable T item, Function<T, Fields> body) {
    return item == null ? failure(404, "NOT_FOUND") : Answer.ok(body.apply(item));
  }

  private static Answer list(Call call, String field, List<Fields> items) {
    String from = call.query().get("page_token");
    return Answer.ok(
        page(items, field, from, (page, token) -> page.text("next_page_token", token)));
  }
}
