package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.landing.Landing;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one source of a gate did in one window.
 *
 * @param problem why the source is unknown, or null if it is known
 * @param whyAwaited the sentences to show for as long as the gate lacks the source
 * @param wentWrong whether a load failed, was undone or was not followed, as opposed to not having
 *     come yet
 * @param complete whether the commits of the whole window could be read
 */
public record SourceDay(
    String id,
    @Nullable String tableId,
    @Nullable String problem,
    Landing landing,
    String whyAwaited,
    boolean wentWrong,
    boolean complete) {

  static SourceDay unknown(String id, String problem) {
    return new SourceDay(id, null, problem, Landing.NONE, problem, false, false);
  }

  /** Whether it is unknown only until its commits of the window have been read. */
  public boolean isBeingRead() {
    return SourceWording.BEING_READ.equals(problem);
  }

  /** Since when the source has counted as landed, or null if it does not. */
  public @Nullable Instant landedAt() {
    return landing.landedAt();
  }

  /** How a marker names this source, once the load has landed. */
  public Marker.Source updatedBy(Commit load) {
    return new Marker.Source(id, SourceState.UPDATED, tableId, load.version(), load.time());
  }

  /** How a marker names this source when it has no load to name. */
  Marker.Source withoutLoad(SourceState state) {
    return new Marker.Source(id, state, null, null, null);
  }
}
