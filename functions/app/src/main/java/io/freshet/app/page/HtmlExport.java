package io.freshet.app.page;

import io.freshet.app.api.body.OverviewBodies;
import io.freshet.app.api.diagram.Graph;
import io.freshet.app.api.diagram.TextTree;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Words;
import io.freshet.core.rules.overview.Overview;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Exports the diagram as one HTML file that needs no network. */
public final class HtmlExport {
  private HtmlExport() {}

  public static String of(Graph graph) {
    String style = PageFiles.style();
    String script = PageFiles.library() + Bundle.of("exported.js", PageFiles::source);
    // "<" is escaped, so that no name can close the script element that holds the data.
    String data = data(graph).toString().replace("<", "\\u003c");
    // A mail client's preview runs no script, and shows the tree instead.
    String tree = (caveats(graph) + TextTree.of(graph)).replace("&", "&amp;").replace("<", "&lt;");
    return String.format(
        Locale.ROOT,
        """
        <!doctype html>
        <html lang="en" class="exported">
        <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src %s; \
        script-src %s; base-uri 'none'; form-action 'none'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Freshet lineage</title>
        <style>%s</style>
        </head>
        <body>
        <noscript><pre>%s</pre></noscript>
        <script type="application/json" id="lineage">%s</script>
        <script>%s</script>
        </body>
        </html>
        """,
        policyHash(style),
        policyHash(script),
        style,
        tree,
        data,
        script);
  }

  private static Fields data(Graph graph) {
    Overview overview = new Overview(graph.assessment(), graph.nodes(), List.of(), List.of());
    return OverviewBodies.overview(overview, overview.assets())
        .text("partial", partial(graph).orElse(null));
  }

  private static Optional<String> partial(Graph graph) {
    int all = graph.assessment().verdicts().size();
    return graph.ids().size() == all
        ? Optional.empty()
        : Optional.of(
            "This file holds only "
                + graph.ids().size()
                + " of "
                + Words.count(all, "asset")
                + ", and says nothing of the others.");
  }

  private static String caveats(Graph graph) {
    return Stream.concat(partial(graph).stream(), graph.assessment().warnings().stream())
        .map(text -> "Warning: " + text + "\n\n")
        .collect(Collectors.joining());
  }

  private static String policyHash(String inline) {
    return "'sha256-" + Base64.getEncoder().encodeToString(Hashes.sha256(inline)) + "'";
  }
}
