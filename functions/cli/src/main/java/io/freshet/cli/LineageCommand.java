package io.freshet.cli;

import io.freshet.app.api.body.AssetBodies;
import io.freshet.app.api.diagram.Diagrams;
import io.freshet.app.api.diagram.Graph;
import io.freshet.app.api.diagram.OpenLineageExport;
import io.freshet.app.api.diagram.TextTree;
import io.freshet.app.page.HtmlExport;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "lineage", description = "Read the lakes now and print the graph.")
final class LineageCommand extends Subcommand {
  @Mixin final LakeOptions lakes = new LakeOptions();
  @Mixin final StateOption state = new StateOption();

  @Option(
      names = "--format",
      paramLabel = "text|json|mermaid|dot|html|openlineage",
      description = "The default is text.")
  Graph.Format format = Graph.Format.TEXT;

  @Option(
      names = "--id",
      paramLabel = "ASSET",
      description = "Only this asset and those around it.")
  @Nullable String id;

  @Option(
      names = "--direction",
      paramLabel = "upstream|downstream|both",
      description = "Which way to go from --id. The default is both.")
  Lineage.Direction direction = Lineage.Direction.BOTH;

  @Option(names = "--depth", paramLabel = "N", description = "How many steps to go from --id.")
  int depth = Integer.MAX_VALUE;

  @Override
  public Integer call() {
    if (depth < 0) {
      throw new FreshetException("--depth must be 0 or more.");
    }
    Assessment assessment = lakes.read(main, state);
    boolean reached = LakeOptions.warn(assessment, main.terminal);
    if (!reached && assessment.verdicts().isEmpty()) {
      return Main.CANNOT_RUN;
    }
    Graph graph =
        id == null
            ? Graph.whole(assessment)
            : Graph.around(assessment, assessment.lineage().index().require(id), direction, depth);
    main.terminal
        .out()
        .print(
            switch (json ? Graph.Format.JSON : format) {
              case JSON -> AssetBodies.lineage(graph, graph.nodes()) + "\n";
              case MERMAID -> Diagrams.mermaid(graph);
              case DOT -> Diagrams.dot(graph);
              case HTML -> HtmlExport.of(graph);
              case OPENLINEAGE -> OpenLineageExport.of(graph);
              case TEXT -> TextTree.of(graph);
            });
    return reached ? Main.DONE : Main.CANNOT_RUN;
  }
}
