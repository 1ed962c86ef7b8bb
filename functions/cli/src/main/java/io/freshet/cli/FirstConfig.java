package io.freshet.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.freshet.core.Freshet;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the config for {@code freshet init}, with comments on what the user must decide. */
final class FirstConfig {

  private static final String CLOSING =
      """

      # rules:
      #   - match: "*"
      #     maxAge: 26h       # late once the last data change is this old
      #     targetLag: 1h     # late once a view has been stale this long
      #     owner: data-platform

      # notify:
      #   team:
      #     type: teams
      #     url: ${TEAMS_WEBHOOK}
      """;

  private final Freshet freshet;
  private final Assessment assessment;
  private final ZoneId zone;
  private final Path folder;
  private final StringBuilder out = new StringBuilder();

  FirstConfig(Freshet freshet, Assessment assessment, ZoneId zone, Path folder) {
    this.freshet = freshet;
    this.assessment = assessment;
    this.zone = zone;
    this.folder = folder;
  }

  /** A folder's name can hold characters that a lake's name in a config cannot. */
  static Config withValidNames(Config config) {
    return Config.of(
        config.lakes().stream()
            .map(
                lake ->
                    LakeConfig.named(
                        lake.name().replaceAll("[^\\p{L}\\p{N}_ -]|^[ -]| $", "_"), lake.address()))
            .toList());
  }

  String text() {
    line(
        "# Check this file with `freshet doctor`, and try a gate on past days with `freshet replay"
            + " GATE`.");
    line("timeZone: " + quoted(zone.getId()) + "  # of every time below");
    line("\nlakes:");
    for (LakeConfig lake : assessment.config().lakes()) {
      line("  " + quoted(lake.name()) + ":");
      line("    url: " + quoted(url(lake.address())));
      if (lake.address().kind() == LakeAddress.Kind.ONE_LAKE) {
        line("    # What Fabric's refresh jobs here cover: all, none, or patterns of views.");
        line("    refreshJobs: all");
      }
    }
    line("\ngates:");
    assessment.config().lakes().forEach(this::gate);
    return out + CLOSING;
  }

  /** A folder near the config is written relative to it, so that the two can move together. */
  private String url(LakeAddress address) {
    if (address.kind() != LakeAddress.Kind.FOLDER) {
      return address.toString().replace("%", "%25");
    }
    Path path = Path.of(address.path());
    String written = (path.startsWith(folder) ? folder.relativize(path) : path).toString();
    return written.isEmpty() ? "." : written.replace(path.getFileSystem().getSeparator(), "/");
  }

  private void gate(LakeConfig lake) {
    List<Verdict> known =
        assessment.verdicts().values().stream()
            .filter(
                verdict -> verdict.blockedBy().isEmpty() && !SystemTables.includes(verdict.id()))
            .filter(verdict -> tableIn(lake, verdict.id()).isPresent())
            .toList();
    Set<String> read =
        known.stream()
            .flatMap(verdict -> verdict.node().sources().stream())
            .collect(Collectors.toSet());
    List<String> views =
        known.stream()
            .filter(verdict -> !verdict.node().sources().isEmpty() && !read.contains(verdict.id()))
            .map(Verdict::id)
            .toList();
    Lineage lineage = assessment.lineage();
    Stream<String> upstream =
        views.stream()
            .flatMap(
                view ->
                    lineage.around(view, Lineage.Direction.UPSTREAM, Integer.MAX_VALUE).stream());
    List<String> tables =
        (views.isEmpty() ? known.stream().map(Verdict::id) : upstream)
            .filter(id -> !lineage.node(id).isView() && !SystemTables.includes(id))
            .distinct()
            .toList();
    if (tables.isEmpty()) {
      return;
    }
    FirstGate gate = new FirstGate(tables, freshet, assessment, zone);
    String name =
        (assessment.config().lakes().size() == 1 ? "" : lake.name() + "-")
            + (gate.isDaily() ? "daily" : "intraday");
    line("  " + quoted(name) + ":");
    if (views.isEmpty()) {
      line(
          "    # No views were found, so it waits for the tables. Remove those that it does not"
              + " need.");
    } else if (gate.takesEveryTable()) {
      line(
          "    # It opens "
              + (gate.isDaily() ? "once a day, " : "")
              + "when the "
              + Words.count(tables.size(), "base table")
              + " under these views "
              + (tables.size() == 1 ? "has" : "have")
              + " landed.");
    }
    list("views", views);
    list("sources", views.isEmpty() || !gate.takesEveryTable() ? gate.sources() : List.of());
    String markers = LakeAddress.join(lakehouseFor(lake, tables), "Files/ready/");
    line(
        "    marker: "
            + quoted(
                lake.name()
                    + ":"
                    + markers
                    + name
                    + (gate.isDaily() ? "/{date}.json" : "/{period}.json")));
    line("    # shadow: true  # decide as usual, but write no marker");
    gate.lines().forEach(text -> line("    " + text));
  }

  private void list(String key, List<String> ids) {
    if (!ids.isEmpty()) {
      line("    " + key + ":");
      ids.forEach(id -> line("      - " + quoted(id)));
    }
  }

  private Optional<TableFacts> tableIn(LakeConfig lake, String id) {
    return assessment.table(id).filter(table -> table.lake().equals(lake.name()));
  }

  /** A marker in a workspace must be in a lakehouse. This prefers the first table's. */
  private String lakehouseFor(LakeConfig lake, List<String> tables) {
    return Stream.concat(tables.stream(), assessment.verdicts().keySet().stream())
        .flatMap(id -> tableIn(lake, id).stream())
        .map(table -> TableLayout.lakehouseOf(table.path()))
        .filter(folder -> !folder.isEmpty() || !lake.isWorkspace())
        .findFirst()
        .orElse("");
  }

  private void line(String text) {
    out.append(text).append('\n');
  }

  /** Quotes text if YAML needs it. A JSON string is also a valid YAML string. */
  static String quoted(String text) {
    return text.matches("[A-Za-z][\\w./-]*") && !text.equalsIgnoreCase("null")
        ? text
        : JsonNodeFactory.instance.textNode(text).toString();
  }
}
