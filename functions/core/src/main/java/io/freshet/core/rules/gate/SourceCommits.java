package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.DateColumn;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where a gate's evidence comes from: stored facts when it runs live, and the logs in a replay. */
public interface SourceCommits {
  /** Says which tables will be asked about, so that they can be fetched side by side. */
  default void prepare(List<TableFacts> tables, Window window) {}

  /** A table's commits, from the first in the window. */
  CommitSlice of(TableFacts table, Window window);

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

  /** The files that have been found for an entry of {@code files}, oldest first. */
  default List<DroppedFile> files(FileConfig entry, Window window, Facts facts) {
    return facts.filesOf(entry.id());
  }

  /** What a table usually loads. It is empty while its older commits are still being read. */
  Optional<UsualLoad.Answer> usualLoad(TableFacts table, UsualLoad question);

  /**
   * Looks in a table's schema for a column that can hold a date. It is empty until that has been
   * read.
   */
  Optional<DateColumn> dateColumn(TableFacts table, String name);
}
