package io.freshet.core.port;

import io.freshet.core.model.facts.Description;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One asset, with the way in which its data changes are dated. */
public record ObservedAsset(String id, Description description, Dating dating) {
  /** How an asset's changes are known. */
  public sealed interface Dating permits Listed, Logged, Undated {}

  /**
   * The platform lists them.
   *
   * @param tableId changes when the asset is created again
   * @param since the list is whole after this moment only. Null if it is whole.
   */
  public record Listed(String tableId, List<Change> changes, @Nullable Instant since)
      implements Dating {
    /** For an asset that holds no rows of its own. */
    public static final Listed NEVER = new Listed("", List.of(), null);
  }

  /** Its Delta log is at the root of these files. */
  public record Logged(Supplier<LakeFiles> files) implements Dating {}

  /** They cannot be known until a person acts. The cause says how. */
  public record Undated(String cause) implements Dating {}

  /** New rows, a job's success, or a step back in time. */
  public record Change(Instant time, String operation, @Nullable Long rows) {
    /** The operation of a change that may have undone any of those before it. */
    public static final String RESTORE = "RESTORE";
  }
}
