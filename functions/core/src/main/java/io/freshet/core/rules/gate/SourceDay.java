package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.landing.Landing;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one source of a gate, of any kind, did in one window.
 *
 * @param problem why the source is unknown, or null if it is known
 * @param whyAwaited the sentences to show for as long as the gate lacks the source
 * @param wentWrong whether a load failed, was undone or was not followed, as opposed to not having
 *     come yet
 * @param complete whether the commits of the whole window could be read
 */
public record SourceDay(
    String id,
    Kind kind,
    @Nullable String problem,
    Landing landing,
    String whyAwaited,
    boolean wentWrong,
    boolean complete) {
  /** What the evidence is about. */
  public sealed interface Kind permits Table, Files, NotDue, EarlierGate {}

  /** Anything with a log of its own, which a job has too. */
  record Table(@Nullable String tableId) implements Kind {}

  /** An entry of {@code files}, with the path of each load. */
  record Files(List<String> paths) implements Kind {}

  /** A source that the gate does not need in this period. */
  record NotDue() implements Kind {}

  static SourceDay unknown(String id, String problem) {
    return new SourceDay(id, new Table(null), problem, Landing.NONE, problem, false, false);
  }

  static SourceDay notDue(String id, String why) {
    return new SourceDay(id, new NotDue(), null, Landing.NONE, why, false, true);
  }

  public @Nullable String tableId() {
    return kind instanceof Table table ? table.tableId() : null;
  }

  public boolean isDue() {
    return !(kind instanceof NotDue);
  }

  /** The gate that it stands for, if it is from {@code after}. */
  public Optional<EarlierGate> gate() {
    return kind instanceof EarlierGate gate ? Optional.of(gate) : Optional.empty();
  }

  /** Whether it is unknown only until its commits of the window have been read. */
  public boolean isBeingRead() {
    return SourceWording.BEING_READ.equals(problem);
  }

  /** Since when the source has counted as landed, or null if it does not. */
  public @Nullable Instant landedAt() {
    return landing.landedAt();
  }

  /**
   * The same source with spans cut out of its landing. The reason is used if it no longer counts.
   */
  SourceDay heldBack(Landing left, String why) {
    boolean held = left.landedAt() == null;
    return new SourceDay(
        id, kind, null, left, held ? why : whyAwaited, held || wentWrong, complete);
  }

  /** How a marker names this source, once the load has landed. */
  public Marker.Source updatedBy(Commit load) {
    return new Marker.Source(
        id,
        SourceState.UPDATED,
        tableId(),
        kind instanceof Table ? load.version() : null,
        load.time(),
        kind instanceof Files files ? files.paths().get((int) load.version()) : null);
  }

  /** How a marker names this source when it has no load to name. */
  Marker.Source withoutLoad(SourceState state) {
    return new Marker.Source(id, state, null, null, null);
  }
}
