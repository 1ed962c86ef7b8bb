package io.freshet.app.host.azure;

import io.freshet.core.port.StateStore;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.util.List;
import java.util.Optional;

/** The text of the last config that worked, for instances that start while it is broken. */
final class LastGoodConfig {

  /** It holds no secret: those are only named in it, and filled in from the environment. */
  private record Saved(String text) {}

  private final Rows<Saved> rows;

  LastGoodConfig(StateStore state) {
    rows = Partition.META.open(state, Saved.class);
  }

  Optional<String> text() {
    return rows.get(Partition.Meta.CONFIG).map(Saved::text);
  }

  /**
   * A config that is too large for a row is not saved, and the older one is deleted as outdated.
   */
  void save(String text) {
    if (text.length() > StateStore.MAX_VALUE_LENGTH / 2) {
      rows.deleteAll(List.of(Partition.Meta.CONFIG));
    } else {
      rows.update(Partition.Meta.CONFIG, stored -> new Saved(text));
    }
  }
}
