package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.TableFacts;
import java.util.List;
import java.util.Map;

/** Where a gate's evidence comes from: stored facts when it runs live, and the logs in a replay. */
public interface SourceCommits {
  /** A table's commits, from the first in the window. */
  CommitSlice of(TableFacts table);

  /** The files that some of those commits added and removed, by version. */
  Map<Long, FileChanges> files(TableFacts table, List<Commit> commits);
}
