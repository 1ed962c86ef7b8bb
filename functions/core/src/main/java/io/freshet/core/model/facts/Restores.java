package io.freshet.core.model.facts;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out which commits a table's rows still come from, once every RESTORE is applied.
 *
 * @param standing the commits that no RESTORE has undone, oldest first, without the RESTOREs
 * @param undoings the RESTOREs that no later RESTORE has undone, newest first
 */
public record Restores(List<Commit> standing, List<Undoing> undoings) {
  /**
   * One RESTORE.
   *
   * @param from the time of the first data commit that it is known to have undone
   * @param exact whether the commit that it went back to is known
   */
  public record Undoing(Commit restore, Instant from, boolean exact) {}

  /** Takes commits oldest first. Versions may be missing among them. */
  public static Restores of(List<Commit> commits) {
    if (commits.stream().noneMatch(Commit::isRestore)) {
      return new Restores(commits, List.of());
    }
    Deque<Commit> standing = new ArrayDeque<>();
    List<Undoing> undoings = new ArrayList<>();
    int i = commits.size() - 1;
    while (i >= 0) {
      Commit commit = commits.get(i--);
      if (!commit.isRestore()) {
        standing.addFirst(commit);
        continue;
      }
      Instant from = commit.time();
      boolean undidData = false;
      Long target = commit.restoredVersion();
      for (; i >= 0 && (undoes(commit, commits.get(i)) || (target == null && !undidData)); i--) {
        if (commits.get(i).isData()) {
          undidData = true;
          from = commits.get(i).time();
        }
      }
      boolean exact = i >= 0 && (target == null || commits.get(i).version() == target);
      undoings.add(new Undoing(commit, from, exact));
    }
    return new Restores(List.copyOf(standing), undoings);
  }

  /** A RESTORE that does not say where it went may have undone everything. */
  public static boolean undoes(Commit restore, Commit earlier) {
    Long version = restore.restoredVersion();
    Instant time = restore.restoredTime();
    return version != null
        ? earlier.version() > version
        : time == null || earlier.statedTime().isAfter(time);
  }

  /** Finds what decides a view's rows: its last refresh in force, and what undid rows since. */
  List<Commit> sinceLastRefresh() {
    Optional<Commit> refresh =
        standing.stream().filter(Commit::isRefresh).reduce((first, last) -> last);
    long after = refresh.map(Commit::version).orElse(-1L);
    Optional<Undoing> undoing =
        undoings.stream().findFirst().filter(each -> each.restore().version() > after);
    Long target = undoing.map(each -> each.restore().restoredVersion()).orElse(null);
    return Stream.of(
            refresh.stream(),
            standing.stream()
                .filter(commit -> commit.empties() && commit.version() > after)
                .limit(1),
            undoing.map(Undoing::restore).stream(),
            standing.stream().filter(commit -> Objects.equals(target, commit.version())))
        .flatMap(commits -> commits)
        .toList();
  }
}
