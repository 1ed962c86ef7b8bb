package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.landing.Landing;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The evidence about one source in one window.
 *
 * @param problem why it is unknown
 * @param awaited what would satisfy it, as a sentence
 * @param isSetBack whether something went wrong, as opposed to nothing having happened yet
 * @param complete whether the commits of the whole window could be read
 */
public record SourceDay(
    String id,
    @Nullable String tableId,
    @Nullable String problem,
    Landing landing,
    String awaited,
    boolean isSetBack,
    boolean complete) {

  static SourceDay unknown(String id, String problem) {
    return new SourceDay(id, null, problem, Landing.NONE, problem, false, false);
  }

  /** Since when it has not held the gate, by its own doing. */
  public @Nullable Instant landedAt() {
    return landing.landedAt();
  }

  /** How a marker names this source, once the load has landed. */
  public Marker.Source updatedBy(Commit load) {
    return new Marker.Source(id(), SourceState.UPDATED, tableId(), load.version(), load.time());
  }

  /** How a marker names this source when it has no load to name. */
  Marker.Source withoutLoad(SourceState state) {
    return new Marker.Source(id, state, null, null, null);
  }
}
