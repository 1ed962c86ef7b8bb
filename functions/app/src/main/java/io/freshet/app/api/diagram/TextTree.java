package io.freshet.app.api.diagram;

import io.freshet.core.rules.staleness.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Draws a graph as indented text. Each asset that nothing reads has its sources below it. */
public final class TextTree {
  private static final int MAX_INDENT = 120;

  private record Line(String id, String lead, String indent) {}

  private TextTree() {}

  public static String of(Graph graph) {
    Set<String> read =
        graph.linksInto(graph.nodes()).stream().map(Graph.Link::from).collect(Collectors.toSet());
    Set<String> shown = new HashSet<>();
    StringBuilder out = new StringBuilder();
    // The second round picks up cycles, in which every asset is read by another.
    for (boolean onlyFinal : List.of(true, false)) {
      for (String id : graph.ids()) {
        if (!shown.contains(id) && !(onlyFinal && read.contains(id))) {
          append(graph, id, shown, out);
        }
      }
    }
    return out.toString();
  }

  private static void append(Graph graph, String root, Set<String> shown, StringBuilder out) {
    Deque<Line> lines = new ArrayDeque<>(List.of(new Line(root, "", "")));
    while (!lines.isEmpty()) {
      Line line = lines.pop();
      Verdict node = graph.assessment().verdict(line.id());
      List<String> sources = node.node().sources().stream().filter(graph.ids()::contains).toList();
      boolean first = shown.add(line.id());
      out.append(line.lead())
          .append(line.id().replaceAll("\\p{Cc}", "?"))
          .append(Diagrams.note(node))
          .append(first || sources.isEmpty() ? "\n" : " ...as above\n");
      for (int i = sources.size() - 1; first && i >= 0; i--) {
        boolean last = i == sources.size() - 1;
        String deeper = line.indent().length() < MAX_INDENT ? (last ? "   " : "|  ") : "";
        lines.push(
            new Line(
                sources.get(i), line.indent() + (last ? "`- " : "|- "), line.indent() + deeper));
      }
    }
  }
}
