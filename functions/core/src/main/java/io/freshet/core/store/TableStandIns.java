package io.freshet.core.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.port.StateStore;
import org.jspecify.annotations.Nullable;

/** Deals with a table's row that holds an enum constant which only a later release knows. */
final class TableStandIns {
  /** The fields that say which asset a row is about. */
  private record Outline(String lake, String path, @Nullable Twin described) {}

  private record Twin(@Nullable String twin) {}

  private TableStandIns() {}

  /** Facts that make the asset unknown, and keep its id. */
  static TableFacts of(StateStore.Row row) {
    Outline outline =
        StoredJson.read(Partition.TABLES.storedName(), row, Outline.class).orElseThrow();
    TableFacts table =
        TableFacts.unread(outline.lake(), outline.path()).failed(TableFacts.Failure.LATER_RELEASE);
    Twin described = outline.described();
    return described == null
        ? table
        : table.with(Description.ofTable(Traits.NONE, described.twin()));
  }

  /**
   * A lake's scan vouches for each of its tables that has no failure. This gives the row one and
   * keeps the rest of it, so that the later release does not take a skipped table for verified.
   */
  static void markSkipped(StateStore store, String id, ScanStatus lastScan) {
    TableFacts.Failure skipped =
        new TableFacts.Failure(
            "An earlier release of Freshet skipped it.", false, false, 0, lastScan.checkedAt());
    Rows<ObjectNode> rows = Partition.TABLES.open(store, ObjectNode.class);
    Stored<ObjectNode> row;
    do {
      row = rows.stored(id).filter(found -> !found.value().has("failure")).orElse(null);
    } while (row != null && rows.putIf(id, row.value().putPOJO("failure", skipped), row).isEmpty());
  }
}
