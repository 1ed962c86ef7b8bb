package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where a gate's evidence comes from: stored facts when it runs live, and the logs in a replay. */
public interface SourceCommits {
  /** Says which tables will be asked about, so that they can be fetched side by side. */
  default void prepare(List<TableFacts> tables) {}

  /** A table's commits, from the first in the window. */
  CommitSlice of(TableFacts table);

  /**
   * What {@link LandingRule#apply} makes of those commits and their files. It is empty while files
   * are still being read.
   */
  Optional<Landing> landing(
      TableFacts table,
      LandingRule rule,
      List<Commit> commits,
      List<Instant> emptyReports,
      Instant until);
}
