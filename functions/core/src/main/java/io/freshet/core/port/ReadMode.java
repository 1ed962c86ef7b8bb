package io.freshet.core.port;

/** How hard a read looks for commits that do not follow on from the known head of a log. */
public sealed interface ReadMode {
  ReadMode NEXT_COMMITS = new NextCommits();
  ReadMode ANY_LATER = new AnyLater();
  ReadMode WHOLE_LOG = new WholeLog();

  /** Reads the commits after the head, and stops at the first version that is missing. */
  record NextCommits() implements ReadMode {}

  /** Also tries one version. If it exists and the commits stop short of it, the log has a gap. */
  record LookFor(long version) implements ReadMode {}

  /** Also spends a listing on making sure that no commit lies beyond a gap. */
  record AnyLater() implements ReadMode {}

  /** Lists the log and reads it again, even if its head has not changed. */
  record WholeLog() implements ReadMode {}
}
