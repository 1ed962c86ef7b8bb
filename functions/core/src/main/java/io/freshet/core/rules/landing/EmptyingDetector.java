package io.freshet.core.rules.landing;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Effect;
import io.freshet.core.model.facts.LogFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Notices a DELETE whose condition matched every row, by counting the table's files. */
public final class EmptyingDetector {
  private EmptyingDetector() {}

  /** Counts from a commit that replaced every file, for as long as no version is missing. */
  public static LogFacts mark(LogFacts log) {
    List<Commit> marked = new ArrayList<>();
    Long files = null;
    long previous = -1;
    for (Commit commit : log.commits()) {
      Effect effect = commit.effect();
      if (effect != null && commit.clears()) {
        files = effect.filesAdded();
      } else if (effect != null && files != null && commit.version() == previous + 1) {
        files += effect.filesAdded() - effect.filesRemoved();
      } else {
        files = null;
      }
      boolean emptied = effect != null && commit.removesFiles() && Objects.equals(files, 0L);
      marked.add(
          emptied && !commit.isRestore() ? commit.with(requireNonNull(effect).emptying()) : commit);
      previous = commit.version();
    }
    return log.with(marked);
  }
}
