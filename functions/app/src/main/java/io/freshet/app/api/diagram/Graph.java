package io.freshet.app.api.diagram;

import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The part of the lineage that is asked for.
 *
 * @param ids the assets to show, in sorted order
 */
public record Graph(Assessment assessment, Set<String> ids) {
  /** The forms that a graph is given in. */
  public enum Format {
    JSON,
    TEXT,
    MERMAID,
    DOT,
    HTML,
    OPENLINEAGE
  }

  /** Data flows from {@code from} to {@code to}. */
  public record Link(String from, String to, boolean stale) {}

  public static Graph whole(Assessment assessment) {
    return new Graph(assessment, assessment.lineage().ids());
  }

  public static Graph around(
      Assessment assessment, String id, Lineage.Direction direction, int depth) {
    return new Graph(assessment, new TreeSet<>(assessment.lineage().around(id, direction, depth)));
  }

  public List<Verdict> nodes() {
    return ids.stream().map(assessment::verdict).toList();
  }

  /** The links that end at the given nodes. */
  public List<Link> linksInto(List<Verdict> nodes) {
    return nodes.stream()
        .flatMap(
            view ->
                view.node().sources().stream()
                    .filter(ids::contains)
                    .map(
                        source ->
                            new Link(source, view.id(), assessment.isStaleEdge(source, view))))
        .toList();
  }
}
