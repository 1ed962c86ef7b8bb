package io.freshet.simulation;

import io.freshet.core.model.common.Fields;
import io.freshet.simulation.Table.Engine;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a commit's actions as Spark 4.0 or delta-rs 1.5 does, with their names for metrics. */
final class LogText {
  private static final String SCHEMA =
      "{\"type\":\"struct\",\"fields\":["
          + "{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},"
          + "{\"name\":\"day\",\"type\":\"date\",\"nullable\":true,\"metadata\":{}}]}";

  private final Table table;
  private final Step step;
  private final Change change;
  private final boolean spark;
  private final Fields parameters = new Fields();
  private final Fields metrics = new Fields();

  private LogText(Table table, Step step) {
    this.table = table;
    this.step = step;
    change = step.change;
    spark = table.engine != Engine.DELTA_RS;
  }

  static String commit(Table table, Step step) {
    LogText text = new LogText(table, step);
    boolean defines = step.act == Act.CREATE || (step.act == Act.RESTORE && text.spark);
    boolean dataChange = step.act != Act.OPTIMIZE;
    return text.info()
        + (defines ? text.definition() : "")
        + text.actions("add", step.change.added(), dataChange)
        + text.actions("remove", step.change.removed(), dataChange);
  }

  static String checkpoint(Table table) {
    LogText text = new LogText(table, table.last());
    return text.definition() + text.actions("add", table.files(), false);
  }

  private String info() {
    String operation = describe();
    return line(
        "commitInfo",
        new Fields()
            .number("timestamp", step.stated.toEpochMilli())
            .text("operation", operation)
            .object("operationParameters", parameters)
            .object("operationMetrics", metrics)
            .text(
                "engineInfo", spark ? "Apache-Spark/4.0.0 Delta-Lake/4.0.0" : "delta-rs:py-1.5.0"));
  }

  /** Fills in the parameters and metrics, and returns the operation's name. */
  private String describe() {
    return switch (step.act) {
      case CREATE -> create();
      case APPEND, WRITE_NOTHING -> write("Append");
      case OVERWRITE -> write("Overwrite");
      case REPLACE_PARTITION -> {
        parameters.text("predicate", "day = '" + change.written().get(0).day() + "'");
        metric("numCopiedRows", null, change.copied());
        metric("numDeletedRows", null, change.deleted());
        yield write("Overwrite");
      }
      case UPSERT, MERGE_DELETE -> merge();
      case UPDATE -> {
        metric("numUpdatedRows", "num_updated_rows", change.updated());
        yield rewrite("UPDATE", "id IN (SELECT id FROM chosen)");
      }
      case DELETE -> {
        metric("numDeletedRows", "num_deleted_rows", change.deleted());
        yield rewrite("DELETE", "id IN (SELECT id FROM chosen)");
      }
      case DELETE_ALL -> {
        // When it drops whole files without reading them, delta-rs counts no rows.
        metric("numDeletedRows", "num_deleted_rows", spark ? change.deleted() : 0);
        yield rewrite("DELETE", spark ? "true" : null);
      }
      case TRUNCATE -> {
        metric("numRemovedFiles", null, change.removed().size());
        yield "TRUNCATE";
      }
      case RESTORE -> restore();
      case OPTIMIZE -> {
        parameters.text("predicate", "[]");
        metric("numAddedFiles", "numFilesAdded", change.added().size());
        metric("numRemovedFiles", "numFilesRemoved", change.removed().size());
        yield "OPTIMIZE";
      }
      case DROP -> throw new IllegalArgumentException("A drop is no commit.");
    };
  }

  private String create() {
    String verb = step.version == 0 ? "CREATE TABLE" : "CREATE OR REPLACE TABLE";
    if (change.written().isEmpty()) {
      return verb;
    }
    String write = write(spark ? null : step.version == 0 ? "ErrorIfExists" : "Overwrite");
    return spark ? verb + " AS SELECT" : write;
  }

  private String write(String mode) {
    parameters.text("mode", mode);
    metric("numFiles", "num_added_files", change.added().size());
    metric("numRemovedFiles", "num_removed_files", change.removed().size());
    metric("numOutputRows", "num_added_rows", change.written().size() + change.copied());
    return "WRITE";
  }

  private String merge() {
    boolean deletes = step.act == Act.MERGE_DELETE;
    int written = change.written().size();
    parameters
        .text(spark ? "predicate" : "mergePredicate", condition("t.id = s.id"))
        .text("matchedPredicates", clause(deletes ? "delete" : "update"))
        .text("notMatchedPredicates", deletes ? "[]" : clause("insert"));
    metric("numSourceRows", "num_source_rows", written + change.deleted());
    metric("numOutputRows", "num_output_rows", written + change.copied());
    metric("numTargetRowsInserted", "num_target_rows_inserted", written - change.updated());
    metric("numTargetRowsUpdated", "num_target_rows_updated", change.updated());
    metric("numTargetRowsDeleted", "num_target_rows_deleted", change.deleted());
    metric("numTargetRowsCopied", "num_target_rows_copied", change.copied());
    metric("numTargetFilesAdded", "num_target_files_added", notKept(change.added()));
    metric("numTargetFilesRemoved", "num_target_files_removed", notKept(change.removed()));
    metric("numTargetDeletionVectorsAdded", null, vectors());
    return "MERGE";
  }

  private String rewrite(String operation, String predicate) {
    parameters.text("predicate", condition(predicate));
    metric("numCopiedRows", "num_copied_rows", change.copied());
    metric("numAddedFiles", "num_added_files", notKept(change.added()));
    metric("numRemovedFiles", "num_removed_files", notKept(change.removed()));
    metric("numDeletionVectorsAdded", null, vectors());
    return operation;
  }

  private String restore() {
    if (spark) {
      parameters.number("version", step.restored.version);
    } else {
      parameters.text("version", Integer.toString(step.restored.version));
    }
    metric("numRestoredFiles", "numRestoredFile", change.added().size());
    metric("numRemovedFiles", "numRemovedFile", change.removed().size());
    return "RESTORE";
  }

  private String condition(String predicate) {
    return spark ? "[\"" + predicate + "\"]" : predicate;
  }

  private static String clause(String action) {
    return "[{\"actionType\":\"" + action + "\"}]";
  }

  private int notKept(List<DataFile> files) {
    return (int) files.stream().filter(file -> !change.keeps(file)).count();
  }

  private int vectors() {
    return change.added().size() - notKept(change.added());
  }

  /** Spark writes its numbers as text. The second name is null if delta-rs has no such metric. */
  private void metric(String sparkName, String deltaRsName, int value) {
    if (spark) {
      metrics.text(sparkName, Integer.toString(value));
    } else if (deltaRsName != null) {
      metrics.number(deltaRsName, value);
    }
  }

  private String definition() {
    Fields protocol = new Fields();
    if (table.engine == Engine.SPARK_WITH_VECTORS) {
      protocol
          .number("minReaderVersion", 3)
          .number("minWriterVersion", 7)
          .texts("readerFeatures", List.of("deletionVectors"))
          .texts("writerFeatures", List.of("deletionVectors"));
    } else {
      protocol.number("minReaderVersion", 1).number("minWriterVersion", 2);
    }
    Fields metadata =
        new Fields()
            .text("id", step.tableId)
            .text("schemaString", SCHEMA)
            .texts("partitionColumns", table.partitioned ? List.of("day") : List.of());
    return line("metaData", metadata) + line("protocol", protocol);
  }

  private String actions(String kind, List<DataFile> files, boolean dataChange) {
    return files.stream().map(file -> action(kind, file, dataChange)).collect(Collectors.joining());
  }

  private String action(String kind, DataFile file, boolean dataChange) {
    int records = file.rows().size() + file.hidden();
    String day = file.partition() == null ? null : file.partition().toString();
    Fields action =
        new Fields()
            .text("path", file.path())
            .object("partitionValues", new Fields().text("day", day))
            .number("size", 900 + 8 * records)
            .flag("dataChange", dataChange);
    if (spark || kind.equals("add")) {
      action.text("stats", "{\"numRecords\":" + records + "}");
    }
    if (file.hidden() > 0) {
      action.object(
          "deletionVector",
          new Fields()
              .text("storageType", "u")
              .text("pathOrInlineDv", "vector" + Integer.toHexString(file.rows().hashCode()))
              .number("offset", 1)
              .number("sizeInBytes", 31)
              .number("cardinality", file.hidden()));
    }
    return line(kind, action);
  }

  private static String line(String kind, Fields action) {
    return new Fields().object(kind, action) + "\n";
  }
}
