package io.freshet.simulated;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.freshet.core.model.common.Fields;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Answers Kusto's {@code .show} commands, and the one query by which Freshet dates tables. It runs
 * no other KQL.
 */
public final class SimulatedEventhouse extends SimulatedService {
  private static final Pattern DATING =
      Pattern.compile(
          "\\['((?:[^'\\\\]|\\\\.)*)'] \\| where ingestion_time\\(\\) >= datetime\\((.*?)\\).*?top"
              + " (\\d+)");

  private final Map<String, Database> databases = new ConcurrentHashMap<>();

  public Database database(String name) {
    return databases.computeIfAbsent(name, Database::new);
  }

  /** One database. Each method that describes an entity replaces what was said of it before. */
  public static final class Database {
    private final String name;
    private final Map<String, NavigableMap<Instant, Long>> tables = new ConcurrentSkipListMap<>();
    private final Map<String, Fields> policies = new ConcurrentHashMap<>();
    private final Map<String, Fields> views = new ConcurrentSkipListMap<>();
    private final Map<String, Fields> functions = new ConcurrentSkipListMap<>();
    private final List<Fields> failures = new CopyOnWriteArrayList<>();
    private final Set<String> restricted = ConcurrentHashMap.newKeySet();
    private volatile boolean unrestrictedViewer;

    private Database(String name) {
      this.name = name;
    }

    /** Adds raw events, two tables parsed from them, their newest rows as views, and a join. */
    public Database withMedallion() {
      table("rawCDCEvents");
      for (String part : List.of("Header", "Detail")) {
        function(
            "parse" + part,
            "()",
            "{ rawCDCEvents | where payload.source.table == 'SalesOrder"
                + part
                + "' | evaluate bag_unpack(payload) }");
        policy("silverSalesOrder" + part, "rawCDCEvents", "parse" + part + "()", "IsEnabled");
        view(
            "latestSalesOrder" + part,
            "silverSalesOrder" + part,
            "silverSalesOrder" + part + " | summarize arg_max(ModifiedAt, *) by Id");
      }
      return function(
          "goldSalesOrders",
          "()",
          "{ latestSalesOrderHeader | join kind=inner latestSalesOrderDetail on SalesOrderID }");
    }

    private NavigableMap<Instant, Long> table(String table) {
      return tables.computeIfAbsent(table, unused -> new ConcurrentSkipListMap<>());
    }

    public Database ingest(String table, Instant time, long rows) {
      table(table).put(time, rows);
      return this;
    }

    /** Turns on a table's restricted view access policy. */
    public Database restrict(String table) {
      restricted.add(table);
      return this;
    }

    public Database unrestrict(String table) {
      restricted.remove(table);
      return this;
    }

    /** Gives the caller the one role that may query a restricted table. */
    public Database grantUnrestrictedViewer() {
      unrestrictedViewer = true;
      return this;
    }

    /** One restricted table fails the whole query that names it. */
    private boolean forbids(String query) {
      return !unrestrictedViewer
          && DATING.matcher(query).results().map(Database::tableOf).anyMatch(restricted::contains);
    }

    private static String tableOf(MatchResult part) {
      return part.group(1).replaceAll("\\\\(.)", "$1");
    }

    /** The flags that are named are on, such as {@code IsEnabled} and {@code IsTransactional}. */
    public Database policy(String target, String source, String query, String... flags) {
      table(target);
      Fields policy =
          new Fields()
              .text("Source", source)
              .text("Query", query)
              .flag("IsEnabled", false)
              .flag("IsTransactional", false);
      Stream.of(flags).forEach(flag -> policy.flag(flag, true));
      policies.put(target, policy);
      return this;
    }

    public Database function(String function, String parameters, String body) {
      functions.put(
          function,
          new Fields().text("Name", function).text("Parameters", parameters).text("Body", body));
      return this;
    }

    /** Returns its row, for setting other columns. */
    public Fields view(String view, String source, String query) {
      Fields row =
          new Fields()
              .text("Name", view)
              .text("SourceTable", source)
              .text("Query", query)
              .text("LastRunResult", "Completed")
              .number("IsHealthy", 1)
              .number("IsEnabled", 1);
      views.put(view, row);
      return row;
    }

    /** Returns its row, for setting other columns. */
    public Fields policyFails(String table, Instant time, String details) {
      Fields row =
          new Fields()
              .text("Database", name)
              .text("Table", table)
              .time("FailedOn", time)
              .text("Details", details)
              .text("FailureKind", "Permanent")
              .text("ErrorCode", "UpdatePolicy_QuerySchemaDoesNotMatchTableSchema")
              .number("OriginatesFromUpdatePolicy", 1);
      failures.add(row);
      return row;
    }

    private Optional<List<Fields>> show(String command) {
      return Optional.ofNullable(
          switch (command.replaceFirst(" \\| where .*", "")) {
            case ".show tables details" -> tables.keySet().stream().map(this::detailsRow).toList();
            case ".show table * policy update" ->
                tables.keySet().stream().map(this::policyRow).toList();
            case ".show materialized-views" -> List.copyOf(views.values());
            case ".show functions" -> List.copyOf(functions.values());
            case ".show ingestion failures" -> failures;
            case ".show streamingingestion failures" -> List.<Fields>of();
            default -> null;
          });
    }

    private Fields detailsRow(String table) {
      Instant newest = table(table).isEmpty() ? null : table(table).lastKey();
      return new Fields()
          .text("TableName", table)
          .text("DatabaseName", name)
          .time("MaxExtentsCreationTime", newest);
    }

    private Fields policyRow(String table) {
      return new Fields()
          .text("PolicyName", "UpdatePolicy")
          .text("EntityName", "[" + name + "].[" + table + "]")
          .text("Policy", policies.containsKey(table) ? "[" + policies.get(table) + "]" : "null");
    }

    private List<Fields> dating(String query) {
      return DATING.matcher(query).results().flatMap(this::batches).toList();
    }

    private Stream<Fields> batches(MatchResult part) {
      String table = tableOf(part);
      NavigableMap<Instant, Long> rows =
          tables.getOrDefault(table, Collections.emptyNavigableMap());
      return rows.tailMap(Instant.parse(part.group(2)), true).descendingKeySet().stream()
          .limit(Long.parseLong(part.group(3)))
          .map(
              time ->
                  new Fields()
                      .time("Time", time)
                      .number("Rows", rows.get(time))
                      .text("TableName", table));
    }
  }

  @Override
  protected Fields error(String code) {
    String message = "Request " + UUID.randomUUID() + " failed.";
    return new Fields().object("error", new Fields().text("code", code).text("message", message));
  }

  @Override
  public Answer answer(Call call) {
    Database database = databases.get(call.body().path("db").asText());
    String text = call.body().path("csl").asText();
    if (database == null) {
      return failure(400, "BadRequest_EntityNotFound");
    }
    if (database.forbids(text)) {
      return failure(403, "Forbidden");
    }
    return (call.path().equals("/v1/rest/query")
            ? Optional.of(database.dating(text))
            : database.show(text).filter(rows -> call.path().equals("/v1/rest/mgmt")))
        .map(SimulatedEventhouse::table)
        .orElseGet(() -> failure(400, "General_BadRequest"));
  }

  /** Sorts the columns by name, unlike Kusto, so that a client has to find them by name. */
  private static Answer table(List<Fields> rows) {
    Set<String> columns = new TreeSet<>();
    rows.forEach(row -> row.node().fieldNames().forEachRemaining(columns::add));
    Fields table =
        new Fields()
            .text("TableName", "Table_0")
            .objects("Columns", columns, column -> new Fields().text("ColumnName", column));
    ArrayNode all = table.node().putArray("Rows");
    for (Fields row : rows) {
      ArrayNode values = all.addArray();
      columns.forEach(column -> values.add(row.node().get(column)));
    }
    return Answer.ok(new Fields().objects("Tables", List.of(table), each -> each));
  }
}
