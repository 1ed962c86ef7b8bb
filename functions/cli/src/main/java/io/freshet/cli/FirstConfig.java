package io.freshet.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.freshet.core.Freshet;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.rules.forecast.Rhythm;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the config for {@code freshet init}, with comments on what the user must decide. */
final class FirstConfig {
  private static final Duration HISTORY = Duration.ofDays(28);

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
    String name = assessment.config().lakes().size() == 1 ? "daily" : lake.name() + "-daily";
    line("  " + quoted(name) + ":");
    line(
        views.isEmpty()
            ? "    # No views were found, so it waits for every table. Remove those that do not"
                + " load daily."
            : "    # It opens once a day, when the "
                + Words.count(tables.size(), "base table")
                + " under these views "
                + (tables.size() == 1 ? "has" : "have")
                + " landed.");
    line(views.isEmpty() ? "    sources:" : "    views:");
    (views.isEmpty() ? tables : views).forEach(id -> line("      - " + quoted(id)));
    String markers = LakeAddress.join(lakehouseFor(lake, tables), "Files/ready/");
    line("    marker: " + quoted(lake.name() + ":" + markers + name + "/{date}.json"));
    line("    # shadow: true  # decide as usual, but write no marker");
    calendar(tables);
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

  private void calendar(List<String> tables) {
    Instant newest =
        tables.stream()
            .flatMap(id -> assessment.log(id).flatMap(log -> log.newest(Commit::isLoad)).stream())
            .map(Commit::time)
            .max(Comparator.naturalOrder())
            .orElse(assessment.asOf());
    Function<String, List<Instant>> loadTimes =
        id ->
            freshet.history().loadTimes(assessment.table(id).orElseThrow(), newest.minus(HISTORY));
    Rhythm rhythm = Rhythm.of(freshet.workers().map(tables, loadTimes), zone).orElse(null);
    if (rhythm == null) {
      line("    # The loads show no daily rhythm yet, so set these two yourself.");
      line(
          "    # dayStarts: 18:00 previous day  # loads count from this time; the default is"
              + " 00:00");
      line("    # deadline: \"07:00\"              # late after this time");
      return;
    }
    line(
        "    # Suggested by "
            + Words.count(rhythm.daysSeen(), "day")
            + " of loads. The day starts in their longest pause, and the");
    line("    # deadline is about an hour after they had landed on nine days in ten.");
    String dayBefore = rhythm.startsDayBefore() ? " previous day" : "";
    line("    dayStarts: \"" + rhythm.dayStarts() + dayBefore + "\"");
    line("    deadline: \"" + rhythm.deadline() + "\"");
    if (rhythm.weekdaysOnly()) {
      line("    days: [mon, tue, wed, thu, fri]");
    }
  }

  private void line(String text) {
    out.append(text).append('\n');
  }

  /** Quotes text if YAML needs it. A JSON string is also a valid YAML string. */
  private static String quoted(String text) {
    return text.matches("[A-Za-z][\\w./-]*") && !text.equalsIgnoreCase("null")
        ? text
        : JsonNodeFactory.instance.textNode(text).toString();
  }
}
