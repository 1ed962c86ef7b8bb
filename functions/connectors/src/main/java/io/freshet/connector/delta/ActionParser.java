package io.freshet.connector.delta;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.freshet.core.port.BrokenLogException;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Streams the actions of a JSON log file into a summary, skipping what we do not need. */
final class ActionParser {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int MAX_OPERATION_LENGTH = 100;
  private static final int MAX_ENTRIES = 10_000;

  /** The file is not a series of JSON objects. */
  static final class MalformedException extends Exception {
    /** Whether it was valid up to its end, as a file is that is still being written. */
    final boolean cutOff;

    MalformedException(boolean cutOff) {
      this.cutOff = cutOff;
    }
  }

  private interface FieldReader {
    void read(String name) throws IOException;
  }

  /** Notes whether the parser has asked for more than the file holds. */
  private static final class EndWatcher extends FilterInputStream {
    boolean ended;

    EndWatcher(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      ended |= count < 0;
      return count;
    }
  }

  private final JsonParser json;
  private final Actions actions = new Actions();

  private final @Nullable FileCollector collector;

  private ActionParser(JsonParser json, @Nullable FileCollector collector) {
    this.json = json;
    this.collector = collector;
  }

  /** Also gives each added or removed file to the collector, if there is one. */
  static Actions parse(InputStream bytes, @Nullable FileCollector collector)
      throws IOException, MalformedException {
    EndWatcher in = new EndWatcher(bytes);
    boolean begun = false;
    try (JsonParser json = JSON.createParser(in)) {
      ActionParser parser = new ActionParser(json, collector);
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token != JsonToken.START_OBJECT) {
          throw new MalformedException(false);
        }
        begun = true;
        parser.fields(parser::action);
      }
      if (!begun) {
        throw new MalformedException(true);
      }
      return parser.actions;
    } catch (JsonProcessingException | CharConversionException e) {
      throw new MalformedException(begun && in.ended);
    }
  }

  /** Calls the reader with the parser on each field's value, if the current value is an object. */
  private void fields(FieldReader reader) throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      return;
    }
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      reader.read(name);
      json.skipChildren();
    }
  }

  private void action(String name) throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      return;
    }
    switch (name) {
      case "add" -> {
        FileAction file = new FileAction();
        fields(file::read);
        actions.add(file);
        if (collector != null) {
          collector.add(file);
        }
      }
      case "remove" -> {
        FileAction file = new FileAction();
        fields(file::read);
        actions.remove(file.dataChange);
        if (collector != null) {
          collector.remove(file.path);
        }
      }
      case "cdc" -> actions.touch(true);
      case "commitInfo" -> fields(this::commitInfo);
      case "metaData" -> metadata();
      case "protocol" -> protocol();
      default -> {}
    }
  }

  /** The fields of an {@code add} or a {@code remove}. */
  final class FileAction {
    boolean dataChange = true;
    @Nullable Long bytes;
    private @Nullable Long records;
    private long deletedRows;
    boolean hasVector;
    String path = "";
    @Nullable String statistics;
    final Map<String, String> partition = new HashMap<>();

    private void read(String name) throws IOException {
      switch (name) {
        case "dataChange" -> dataChange = json.currentToken() != JsonToken.VALUE_FALSE;
        case "path" -> path = collector == null ? "" : requireNonNullElse(text(), "");
        case "size" -> bytes = count();
        case "partitionValues" ->
            fields(
                column -> {
                  requireRoom(partition.size());
                  partition.put(column, requireNonNullElse(text(), ""));
                });
        case "stats" -> {
          statistics = collector != null && collector.needsStatistics() ? text() : null;
          records = json.hasToken(JsonToken.VALUE_STRING) ? numRecords() : null;
        }
        case "deletionVector" -> {
          hasVector = json.currentToken() == JsonToken.START_OBJECT;
          fields(
              field ->
                  deletedRows =
                      field.equals("cardinality") ? requireNonNullElse(count(), 0L) : deletedRows);
        }
        default -> {}
      }
    }

    /** The rows that its deletion vector leaves, if the log counts them. */
    @Nullable Long rows() {
      return records == null ? null : Long.valueOf(Math.max(0, records - deletedRows));
    }
  }

  /** Statistics are JSON inside a string. They are optional, so bad ones leave rows unknown. */
  private @Nullable Long numRecords() throws IOException {
    char[] text = json.getTextCharacters();
    try (JsonParser stats = JSON.createParser(text, json.getTextOffset(), json.getTextLength())) {
      stats.nextToken();
      for (String name = stats.nextFieldName(); name != null; name = stats.nextFieldName()) {
        stats.nextToken();
        if (name.equals("numRecords")) {
          return new ActionParser(stats, null).count();
        }
        stats.skipChildren();
      }
      return null;
    } catch (JsonProcessingException e) {
      return null;
    }
  }

  private void commitInfo(String name) throws IOException {
    switch (name) {
      case "timestamp" -> actions.timestamp = count();
      case "inCommitTimestamp" -> actions.inCommitTimestamp = count();
      case "operation" -> {
        String operation = text();
        actions.operation =
            operation == null
                ? null
                : operation.substring(0, Math.min(operation.length(), MAX_OPERATION_LENGTH));
      }
      case "operationMetrics" -> fields(this::metric);
      case "operationParameters" -> fields(this::parameter);
      default -> {}
    }
  }

  private void metric(String name) throws IOException {
    CommitInfo info = actions.info;
    switch (name) {
      case "executionTimeMs", "execution_time_ms" -> actions.executionMs = count();
      case "numOutputRows", "num_output_rows" -> info.rowsWritten = count();
      case "num_added_rows" -> info.rowsAdded = count();
      case "numTargetRowsInserted", "num_target_rows_inserted" -> info.rowsInserted = count();
      case "numTargetRowsUpdated",
          "num_target_rows_updated",
          "numUpdatedRows",
          "num_updated_rows" ->
          info.rowsUpdated = count();
      case "numTargetRowsDeleted", "num_target_rows_deleted" -> info.rowsMergedAway = count();
      case "numCopiedRows" -> info.rowsCopied = count();
      case "numDeletedRows" -> info.rowsDeleted = count();
      case "num_deleted_rows" -> {
        info.isDeltaRsDelete = true;
        info.rowsDeleted = count();
      }
      default -> {}
    }
  }

  private void parameter(String name) throws IOException {
    switch (name) {
      case "mode" -> actions.info.overwrites = "overwrite".equalsIgnoreCase(text());
      case "predicate", "replaceWhere" ->
          actions.info.predicate(json.currentToken().isScalarValue() ? text() : "a list");
      case "version" -> actions.info.version = count();
      case "timestamp", "datetime" -> actions.info.time(text());
      default -> actions.info.isPartial |= name.startsWith("replace");
    }
  }

  private void metadata() throws IOException {
    Map<String, String> plain = new HashMap<>();
    Map<String, String> properties = new HashMap<>();
    List<String> partitionColumns = new ArrayList<>();
    fields(
        name -> {
          switch (name) {
            case "id", "schemaString" -> plain.put(name, requireNonNullElse(text(), ""));
            case "configuration" -> texts(properties);
            case "partitionColumns" -> texts(partitionColumns);
            default -> {}
          }
        });
    actions.metadata =
        Metadata.of(
            plain.getOrDefault("id", ""),
            properties,
            partitionColumns,
            plain.getOrDefault("schemaString", ""));
  }

  private void protocol() throws IOException {
    AtomicInteger version = new AtomicInteger(1);
    List<String> features = new ArrayList<>();
    fields(
        name -> {
          if (name.equals("minReaderVersion")) {
            version.set((int) Math.min(requireNonNullElse(count(), 1L), Integer.MAX_VALUE));
          } else if (name.equals("readerFeatures")) {
            texts(features);
          }
        });
    actions.protocol = new Protocol(version.get(), features);
  }

  private void texts(Map<String, String> into) throws IOException {
    fields(
        key -> {
          requireRoom(into.size());
          Optional.ofNullable(text()).ifPresent(value -> into.put(key, value));
        });
  }

  private static void requireRoom(int entries) {
    if (entries >= MAX_ENTRIES) {
      throw new BrokenLogException(
          "Its log has an action with over 10,000 entries in one list or map. Exclude the table.");
    }
  }

  private void texts(List<String> into) throws IOException {
    if (json.currentToken() == JsonToken.START_ARRAY) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        requireRoom(into.size());
        into.add(json.getText());
        json.skipChildren();
      }
    }
  }

  private @Nullable String text() throws IOException {
    JsonToken token = json.currentToken();
    return token.isScalarValue() && token != JsonToken.VALUE_NULL ? json.getText() : null;
  }

  /** A whole number that is not negative. Spark writes its metrics as strings. */
  private @Nullable Long count() throws IOException {
    String text = text();
    if (text == null || text.isEmpty() || text.length() > 18 || text.charAt(0) == '-') {
      return null;
    }
    try {
      return Long.valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
