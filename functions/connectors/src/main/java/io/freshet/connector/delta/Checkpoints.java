package io.freshet.connector.delta;

import io.freshet.core.port.BrokenLogException;
import java.io.IOException;

/** Reads a table's metadata and protocol from a checkpoint. They are never in sidecar files. */
final class Checkpoints {
  /** A fault in a checkpoint is reported only if no other file can take its place. */
  private static final String NEEDED = " The commits that remain do not make up for it. ";

  private static final String RESTORE = NEEDED + "Restore the checkpoint.";

  private Checkpoints() {}

  static Actions read(LogFolder log, LogListing.Checkpoint checkpoint) {
    Actions actions = new Actions();
    for (String name : checkpoint.names()) {
      if (!name.endsWith(".json")) {
        // Only this branch loads Kernel, Parquet and Hadoop, which take half a second.
        ParquetCheckpoint.readInto(actions, log, name);
      } else if (log.json(name, checkpoint.version(), null) instanceof LogFolder.Parsed parsed) {
        return parsed.actions();
      } else {
        throw corrupt(name, new IOException("Not JSON"));
      }
      if (actions.metadata != null && actions.protocol != null) {
        break;
      }
    }
    return actions;
  }

  static BrokenLogException corrupt(String name, Throwable cause) {
    return new BrokenLogException("Its checkpoint " + name + " is corrupt." + RESTORE, cause);
  }

  static BrokenLogException inCodec(String name, String codec, Throwable cause) {
    return new BrokenLogException(
        "Its checkpoint "
            + name
            + " is compressed with "
            + codec
            + ", which Freshet cannot read."
            + NEEDED
            + "Have its writer use Snappy, Zstandard, gzip or LZ4, and write a new checkpoint.",
        cause);
  }

  static String lacksMetadata(LogListing.Checkpoint checkpoint) {
    long version = checkpoint.version();
    return "Its checkpoint at version " + version + " lacks the table's metadata." + RESTORE;
  }
}
