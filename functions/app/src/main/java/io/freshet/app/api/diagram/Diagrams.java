package io.freshet.app.api.diagram;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.staleness.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws a graph for other tools to lay out. Tables are green, views blue and stale ones orange. */
public final class Diagrams {
  private enum Look {
    TABLE("#d3f0d6", "#2b7a3b"),
    VIEW("#d6e6fb", "#2361b0"),
    STALE("#ffe0b8", "#c75d00"),
    UNKNOWN("#e6e6e6", "#6b6b6b");

    final String fill;
    final String line;

    Look(String fill, String line) {
      this.fill = fill;
      this.line = line;
    }

    static Look of(Verdict verdict) {
      return switch (verdict.status()) {
        case STALE -> STALE;
        case UNKNOWN -> UNKNOWN;
        case FRESH -> verdict.node().isView() ? VIEW : TABLE;
      };
    }
  }

  private Diagrams() {}

  public static String mermaid(Graph graph) {
    StringBuilder out = new StringBuilder("flowchart LR\n");
    Map<String, String> keys = new HashMap<>();
    for (Verdict node : graph.nodes()) {
      String key = "n" + keys.size();
      keys.put(node.id(), key);
      String label = '"' + mermaidText(node.id()) + note(node) + '"';
      String inside = isFile(node) ? "/" + label + "/" : label;
      String shape = node.node().isView() ? "([" + label + "])" : "[" + inside + "]";
      out.append("  " + key + shape + ":::" + Words.wire(Look.of(node)) + "\n");
    }
    List<Graph.Link> links = graph.linksInto(graph.nodes());
    links.forEach(
        link -> out.append("  " + keys.get(link.from()) + " --> " + keys.get(link.to()) + "\n"));
    String stale =
        IntStream.range(0, links.size())
            .filter(i -> links.get(i).stale())
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(","));
    if (!stale.isEmpty()) {
      out.append("  linkStyle " + stale + " stroke:" + Look.STALE.line + ",stroke-width:2px\n");
    }
    for (Look look : Look.values()) {
      String colours = "fill:" + look.fill + ",stroke:" + look.line + ",color:#111";
      out.append("  classDef " + Words.wire(look) + " " + colours + "\n");
    }
    return out.toString();
  }

  public static String dot(Graph graph) {
    StringBuilder out =
        new StringBuilder(
            "digraph lineage {\n  rankdir=LR;\n  node [shape=box, fontname=\"Helvetica\"];\n");
    for (Verdict node : graph.nodes()) {
      Look look = Look.of(node);
      String style = node.node().isView() ? "filled,rounded" : "filled";
      out.append("  " + dotText(node.id()) + " [label=" + dotText(node.id() + note(node)))
          .append(isFile(node) ? ", shape=note" : "")
          .append(", style=\"" + style + "\", fillcolor=\"" + look.fill + "\"")
          .append(", color=\"" + look.line + "\"];\n");
    }
    for (Graph.Link link : graph.linksInto(graph.nodes())) {
      String style = link.stale() ? " [color=\"" + Look.STALE.line + "\", penwidth=2]" : "";
      out.append("  " + dotText(link.from()) + " -> " + dotText(link.to()) + style + ";\n");
    }
    return out.append("}\n").toString();
  }

  private static boolean isFile(Verdict node) {
    return node.node().kind() == AssetKind.FILE;
  }

  /** Says in words what a node's shape and colour show, for readers who cannot see them. */
  static String note(Verdict node) {
    List<String> notes = new ArrayList<>();
    if (isFile(node)) {
      notes.add("file");
    }
    if (node.status() != Status.FRESH) {
      notes.add(Words.wire(node.status()));
    }
    if (node.timing().timeliness() == Timeliness.LATE) {
      notes.add("late");
    }
    return notes.isEmpty() ? "" : " (" + String.join(", ", notes) + ")";
  }

  /** Mermaid reads labels as HTML and Markdown, so punctuation goes in as character codes. */
  private static String mermaidText(String text) {
    return text.codePoints()
        .mapToObj(
            c ->
                Character.isLetterOrDigit(c) || " ._-".indexOf(c) >= 0
                    ? Character.toString(c)
                    : "#" + c + ";")
        .collect(Collectors.joining());
  }

  private static String dotText(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("&", "&amp;")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }
}
