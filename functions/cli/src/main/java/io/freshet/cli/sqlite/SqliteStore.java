package io.freshet.cli.sqlite;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** Stores rows in SQLite. Each statement is atomic, so several processes can share the file. */
public final class SqliteStore implements StateStore, AutoCloseable {
  private static final int BUSY_MILLIS = 30_000;
  private static final String ONE_ROW = " WHERE part = ? AND name = ?";

  private interface Work<T> {
    T run() throws SQLException;
  }

  private interface RowReader<T> {
    T read(ResultSet found) throws SQLException;
  }

  private final Path file;
  private final Connection db;

  /** Opens, or creates, {@code state.db} in the folder. */
  public SqliteStore(Path folder) {
    file = folder.resolve("state.db").toAbsolutePath();
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_MILLIS);
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    // A marker's record must outlive a power cut, or the marker could be written twice.
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    try {
      Files.createDirectories(folder);
      db = config.createConnection("jdbc:sqlite:" + file.toUri());
    } catch (IOException | SQLException e) {
      throw StorageException.refused(
          "The state at "
              + file
              + " cannot be opened. Give --state a folder that this user can write, whose state.db"
              + " is Freshet's or absent.",
          e);
    }
    change(
        "CREATE TABLE IF NOT EXISTS state (part TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT"
            + " NULL, tag TEXT NOT NULL, PRIMARY KEY (part, name))");
  }

  public static boolean existsIn(Path folder) {
    return Files.exists(folder.resolve("state.db"));
  }

  @Override
  public Optional<Row> get(String partition, String key) {
    return select(ONE_ROW, partition, key).stream().findFirst();
  }

  @Override
  public List<Row> list(String partition, Range range) {
    if (!range.known().isEmpty() && range.until() == null) {
      return keysFrom(partition, range.from())
          .filter(key -> !range.known().contains(key))
          .flatMap(key -> get(partition, key).stream())
          .limit(range.limit())
          .toList();
    }
    return range.until() == null
        ? select(
            " WHERE part = ? AND name >= ? ORDER BY name LIMIT ?",
            partition,
            range.from(),
            range.limit())
        : select(
            " WHERE part = ? AND name >= ? AND name < ? ORDER BY name LIMIT ?",
            partition,
            range.from(),
            range.until(),
            range.limit());
  }

  @Override
  public Optional<String> putIf(String partition, String key, String value, @Nullable String tag) {
    StateStore.requireFits(key, value);
    String next = UUID.randomUUID().toString();
    int written =
        tag == null
            ? change("INSERT OR IGNORE INTO state VALUES (?, ?, ?, ?)", partition, key, value, next)
            : change(
                "UPDATE state SET value = ?, tag = ?" + ONE_ROW + " AND tag = ?",
                value,
                next,
                partition,
                key,
                tag);
    return written == 1 ? Optional.of(next) : Optional.empty();
  }

  @Override
  public void putAll(String partition, Map<String, String> values) {
    values.forEach(StateStore::requireFits);
    inTransaction(
        () ->
            values.forEach(
                (key, value) ->
                    change(
                        "INSERT OR REPLACE INTO state VALUES (?, ?, ?, ?)",
                        partition,
                        key,
                        value,
                        UUID.randomUUID().toString())));
  }

  @Override
  public boolean deleteIf(String partition, String key, String tag) {
    return change("DELETE FROM state" + ONE_ROW + " AND tag = ?", partition, key, tag) == 1
        || get(partition, key).isEmpty();
  }

  @Override
  public void deleteAll(String partition, Collection<String> keys) {
    inTransaction(() -> keys.forEach(key -> change("DELETE FROM state" + ONE_ROW, partition, key)));
  }

  @Override
  public void close() {
    locked(
        () -> {
          db.close();
          return true;
        });
  }

  /** Runs the changes in one transaction, so that many rows need only one flush to disk. */
  private synchronized void inTransaction(Runnable changes) {
    change("BEGIN IMMEDIATE");
    try {
      changes.run();
      change("COMMIT");
    } catch (RuntimeException e) {
      change("ROLLBACK");
      throw e;
    }
  }

  private int change(String sql, Object... arguments) {
    return locked(
        () -> {
          try (PreparedStatement statement = prepare(sql, arguments)) {
            return statement.executeUpdate();
          }
        });
  }

  private List<Row> select(String where, Object... arguments) {
    return query(
        "SELECT name, value, tag FROM state" + where,
        found -> new Row(found.getString(1), found.getString(2), found.getString(3)),
        arguments);
  }

  /** The index alone answers this, and one text crosses from SQLite much faster than many. */
  private Stream<String> keysFrom(String partition, String from) {
    List<String> keys =
        query(
            "SELECT json_group_array(name) FROM (SELECT name FROM state WHERE part = ? AND name >="
                + " ? ORDER BY name)",
            found -> found.getString(1),
            partition,
            from);
    return Json.parse("The state's keys", keys.get(0)).valueStream().map(JsonNode::asText);
  }

  private <T> List<T> query(String sql, RowReader<T> reader, Object... arguments) {
    return locked(
        () -> {
          try (PreparedStatement statement = prepare(sql, arguments);
              ResultSet found = statement.executeQuery()) {
            List<T> rows = new ArrayList<>();
            while (found.next()) {
              rows.add(reader.read(found));
            }
            return rows;
          }
        });
  }

  private PreparedStatement prepare(String sql, Object... arguments) throws SQLException {
    PreparedStatement statement = db.prepareStatement(sql);
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i]);
    }
    return statement;
  }

  private synchronized <T> T locked(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw StorageException.unavailable(
          "The state at %s failed: %s. Check the disk, the file's permissions, and that no other program has locked it."
              .formatted(file, e.getMessage()),
          e);
    }
  }
}
