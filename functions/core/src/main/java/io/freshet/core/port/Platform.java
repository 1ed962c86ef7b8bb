package io.freshet.core.port;

import io.freshet.core.model.common.StorageException;
import java.time.Instant;

/** A system that lists assets, their lineage and their refreshes. It gives no verdicts. */
public interface Platform {
  /**
   * Asks for everything, as it is now.
   *
   * @throws StorageException if the platform is down, or refuses us
   */
  PlatformInventory inventory(Instant now);
}
