package io.freshet.testkit;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a log whose commits add and remove real files, with the metrics that Spark gives them. A
 * file is known by the name that a test gives it.
 */
public final class RowTable {
  private record DataFile(long rows, Fields partition) {}

  private final TestTable log;
  private final List<Map<String, DataFile>> versions = new ArrayList<>();
  private final Map<String, DataFile> files = new TreeMap<>();
  private final List<Instant> times = new ArrayList<>();
  private Fields partition = new Fields();

  /** Creates the table with one file, {@code old}, of 1,000 rows. */
  public RowTable(TestTable log, Instant time) {
    this.log = log;
    commit(
        time,
        "CREATE TABLE AS SELECT",
        new Fields(),
        new Fields(),
        List.of(log.metadata(), TestTable.PROTOCOL, add("old", 1_000)));
  }

  public TestTable log() {
    return log;
  }

  /** Puts the files that are written from now on in a partition. */
  public RowTable in(String column, String value) {
    partition = new Fields().text(column, value);
    return this;
  }

  public RowTable append(Instant time, String file, long rows) {
    return commit(
        time, "WRITE", new Fields().text("mode", "Append"), new Fields(), List.of(add(file, rows)));
  }

  /** Replaces some files, as an overwrite of the table or of their partitions does. */
  public RowTable overwrite(Instant time, String file, long rows, String... replaced) {
    return commit(
        time,
        "WRITE",
        new Fields().text("mode", "Overwrite"),
        new Fields(),
        replace(file, rows, replaced));
  }

  /** Deletes whole files. */
  public RowTable delete(Instant time, String... removed) {
    return commit(
        time,
        "DELETE",
        new Fields().text("predicate", "[\"(d = 1)\"]"),
        new Fields(),
        removeAll(removed));
  }

  /** Deletes some of the rows in files, and copies the rest to a new one. */
  public RowTable purge(Instant time, String file, long copied, String... rewritten) {
    return commit(
        time,
        "DELETE",
        new Fields().text("predicate", "[\"(id < 9)\"]"),
        metrics("numCopiedRows", copied),
        replace(file, copied, rewritten));
  }

  /** Deletes some of a file's rows with a deletion vector. */
  public RowTable mask(Instant time, String operation, String file, long deleted) {
    DataFile before = requireNonNull(files.get(file));
    Fields again =
        fields(file, before).object("deletionVector", new Fields().number("cardinality", deleted));
    return commit(
        time,
        operation,
        new Fields(),
        new Fields(),
        List.of(new Fields().object("add", again).toString(), removal(file)));
  }

  public RowTable merge(
      Instant time, String file, long inserted, long deleted, String... rewritten) {
    long copied =
        Stream.of(rewritten).mapToLong(name -> requireNonNull(files.get(name)).rows()).sum()
            - deleted;
    Fields metrics =
        metrics("numTargetRowsInserted", inserted)
            .text("numTargetRowsUpdated", "0")
            .text("numTargetRowsDeleted", Long.toString(deleted))
            .text("numTargetRowsCopied", Long.toString(copied));
    return commit(
        time, "MERGE", new Fields(), metrics, replace(file, inserted + copied, rewritten));
  }

  public RowTable truncate(Instant time) {
    return commit(
        time,
        "TRUNCATE",
        new Fields(),
        new Fields(),
        removeAll(files.keySet().toArray(String[]::new)));
  }

  public RowTable optimize(Instant time, String file) {
    long rows = files.values().stream().mapToLong(DataFile::rows).sum();
    List<String> actions =
        replace(file, rows, files.keySet().toArray(String[]::new)).stream()
            .map(action -> action.replace("\"dataChange\":true", "\"dataChange\":false"))
            .toList();
    return commit(time, "OPTIMIZE", new Fields(), new Fields(), actions);
  }

  public RowTable restore(Instant time, int version) {
    return restore(time, version, new Fields().text("version", Integer.toString(version)));
  }

  /** Goes back to a version, as a RESTORE to a timestamp does, without naming it. */
  public RowTable restoreByTime(Instant time, int version) {
    return restore(
        time,
        version,
        new Fields()
            .text(
                "timestamp",
                Times.wire(times.get(version).plusSeconds(1)).replace("T", " ").replace("Z", "")));
  }

  private RowTable restore(Instant time, int version, Fields parameters) {
    Map<String, DataFile> then = versions.get(version);
    List<String> actions =
        removeAll(
            files.keySet().stream().filter(file -> !then.containsKey(file)).toArray(String[]::new));
    then.forEach(
        (file, content) -> {
          if (files.put(file, content) == null) {
            actions.add(new Fields().object("add", fields(file, content)).toString());
          }
        });
    return commit(time, "RESTORE", parameters, new Fields(), actions);
  }

  private static Fields metrics(String name, long count) {
    return new Fields().text(name, Long.toString(count));
  }

  private List<String> replace(String file, long rows, String... removed) {
    List<String> actions = removeAll(removed);
    actions.add(add(file, rows));
    return actions;
  }

  private List<String> removeAll(String... removed) {
    Stream.of(removed).forEach(file -> requireNonNull(files.remove(file), file));
    return Stream.of(removed)
        .map(RowTable::removal)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static String removal(String file) {
    return new Fields()
        .object("remove", new Fields().text("path", file).flag("dataChange", true))
        .toString();
  }

  private String add(String file, long rows) {
    DataFile content = new DataFile(rows, partition);
    files.put(file, content);
    return new Fields().object("add", fields(file, content)).toString();
  }

  private static Fields fields(String file, DataFile content) {
    return new Fields()
        .text("path", file)
        .object("partitionValues", content.partition())
        .number("size", 100)
        .flag("dataChange", true)
        .text("stats", "{\"numRecords\":" + content.rows() + "}");
  }

  private RowTable commit(
      Instant time, String operation, Fields parameters, Fields metrics, List<String> actions) {
    versions.add(Map.copyOf(files));
    times.add(time);
    log.commit(
        time,
        new Fields()
            .text("operation", operation)
            .object("operationParameters", parameters)
            .object("operationMetrics", metrics),
        actions.toArray(String[]::new));
    return this;
  }
}
