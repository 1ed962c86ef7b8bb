package io.freshet.core.store;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;

/** The version of everything stored. Older code must not misread, or overwrite, newer state. */
public final class StateFormat {
  private static final int VERSION = 1;

  private record Format(int version) {}

  private StateFormat() {}

  /** Stamps a new store, and refuses one that a later release has written. */
  public static void require(StateStore store) {
    int found =
        Partition.META
            .open(store, Format.class)
            .update(Partition.Meta.FORMAT, stored -> stored.orElse(new Format(VERSION)))
            .version();
    if (found > VERSION) {
      throw StorageException.refused(
          "The stored state has format version "
              + found
              + ", and this Freshet reads up to "
              + VERSION
              + ". Upgrade Freshet, or give it another state store.",
          null);
    }
  }
}
