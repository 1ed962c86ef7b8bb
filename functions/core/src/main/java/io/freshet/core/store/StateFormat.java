package io.freshet.core.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The version of everything stored, and the migrations from each version to the next. */
public final class StateFormat {
  /** The first one leads from format 1 to format 2, and so on. */
  private static final List<Migration> MIGRATIONS = List.of();

  /**
   * Changes the rows of some partitions to the next format.
   *
   * @param change edits one row. It must leave a row that it has already edited as it is.
   */
  record Migration(
      Function<StateStore, List<Rows<ObjectNode>>> partitions, Consumer<ObjectNode> change) {}

  /** During a migration, {@code from} is the format that some rows may still have. */
  private record Format(int version, @Nullable Integer from) {
    Format {
      if (version < 1 || (from != null && (from < 1 || from >= version))) {
        throw new IllegalArgumentException("No migration leads from " + from + " to " + version);
      }
    }
  }

  private StateFormat() {}

  /** Stamps a new store, migrates one in an earlier format, and refuses one in a later format. */
  public static void require(StateStore store) {
    require(store, MIGRATIONS);
  }

  /** Throws if the state is in a later format than this release's, and changes nothing. */
  public static void requireReadable(StateStore store) {
    StateStore copy = new MemoryStore();
    store
        .get(Partition.META.storedName(), Partition.Meta.FORMAT)
        .ifPresent(row -> copy.putAll(Partition.META.storedName(), Map.of(row.key(), row.value())));
    require(copy);
  }

  static void require(StateStore store, List<Migration> migrations) {
    int latest = 1 + migrations.size();
    Rows<Format> meta = Partition.META.open(store, Format.class);
    while (true) {
      // The version rises before any row changes, so an earlier release never starts on a mix.
      Format format =
          meta.update(
              Partition.Meta.FORMAT,
              stored -> begin(stored.orElse(new Format(latest, null)), latest));
      if (format.version() > latest) {
        throw StorageException.refused(
            "The stored state has format version "
                + format.version()
                + ", and this Freshet reads up to "
                + latest
                + ". Upgrade Freshet, or give it another state store.",
            null);
      }
      if (format.from() == null) {
        return;
      }
      Migration migration = migrations.get(format.from() - 1);
      for (Rows<ObjectNode> rows : migration.partitions().apply(store)) {
        migrate(rows, migration.change(), meta, format);
      }
      meta.update(
          Partition.Meta.FORMAT,
          stored ->
              stored.filter(now -> !now.equals(format)).orElse(new Format(format.version(), null)));
    }
  }

  private static Format begin(Format stored, int latest) {
    return stored.from() == null && stored.version() < latest
        ? new Format(stored.version() + 1, stored.version())
        : stored;
  }

  private static void migrate(
      Rows<ObjectNode> rows, Consumer<ObjectNode> change, Rows<Format> meta, Format running) {
    boolean done;
    do {
      List<Stored<ObjectNode>> listed = rows.list(StateStore.Range.ALL);
      // If another instance has finished this migration, the rows may be in a later format.
      if (meta.get(Partition.Meta.FORMAT).filter(running::equals).isEmpty()) {
        return;
      }
      done = true;
      for (Stored<ObjectNode> row : listed) {
        ObjectNode changed = row.value().deepCopy();
        change.accept(changed);
        done &= changed.equals(row.value()) || rows.putIf(row.key(), changed, row).isPresent();
      }
    } while (!done);
  }
}
