package io.freshet.core.port;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DateColumn;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The port through which Delta logs are read. */
public interface DeltaLogs {

  /**
   * One step through a log.
   *
   * @param log the facts, with every commit that was known or read
   * @param cutShort whether the step ended at its limit, so that newer commits may follow the head
   */
  record Step(LogFacts log, boolean cutShort) {}

  /**
   * Reads what is new in a table's log. An unchanged table costs two calls and no listing.
   *
   * @param mode how hard to look for new commits. A first read always lists the log.
   * @param most how many commits to read beyond the known head, or beyond the newest checkpoint
   * @return empty if there is no log
   * @throws BrokenLogException if the log does not describe a table
   */
  Optional<Step> read(
      LakeFiles files,
      String table,
      @Nullable LogFacts known,
      ReadMode mode,
      int most,
      Instant now);

  /** Reads all that is new in one step, however long it is. */
  default Optional<LogFacts> read(
      LakeFiles files, String table, @Nullable LogFacts known, ReadMode mode, Instant now) {
    return read(files, table, known, mode, Integer.MAX_VALUE, now).map(Step::log);
  }

  /** Whether a log still ends with this head. It takes two calls at most. */
  boolean endsAt(LakeFiles files, String table, LogFacts.Head head, Instant now);

  /** Whether a log still has the file of this head, and so is the same table's. */
  boolean stillHas(LakeFiles files, String table, LogFacts.Head head, Instant now);

  /** Reads one commit. Empty if it is gone or unreadable. */
  Optional<Commit> commit(LakeFiles files, String table, long version, Instant now);

  /**
   * Reads a known commit again, for its files, in bounded memory. Empty if it is gone, unreadable,
   * or no longer that commit.
   */
  Optional<FileChanges> files(
      LakeFiles files, String table, Commit commit, FollowedFiles followed, Instant now);

  /**
   * Looks in the newest schema for a column that can hold a date. It reads as much as a first read
   * does.
   */
  DateColumn dateColumn(LakeFiles files, String table, String name, Instant now);

  /** When storage says that a commit's file was written. */
  Optional<Instant> writtenAt(LakeFiles files, String table, long version);

  /**
   * Reads every commit that is still in the log, newest first, whichever table id it was for.
   *
   * @param goOn is asked after each commit whether to read on
   * @param onUnreadable is given each version that is skipped because it is not a whole commit
   */
  List<Commit> history(
      LakeFiles files,
      String table,
      Predicate<Commit> goOn,
      Consumer<Long> onUnreadable,
      Instant now);

  /** Reads Fabric's catalog file for a view. It is empty if there is none, or it is a table's. */
  Optional<TableFacts.CatalogFile> catalog(LakeFiles files, String table);
}
