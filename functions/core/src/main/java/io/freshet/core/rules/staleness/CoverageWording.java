package io.freshet.core.rules.staleness;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The warnings that assets or lineage may be missing from an assessment. */
public final class CoverageWording {
  private static final String FIND_LINEAGE =
      " Run the lineage notebook (infra/fabric/report_lineage.py), or list the views under views in"
          + " the config.";

  public static final String NO_VIEWS =
      "No views were found, so every asset is treated as a plain table and none can be stale."
          + FIND_LINEAGE
          + " For tables that notebooks or dbt build, send Spark's OpenLineage events, or name"
          + " dbt's manifest under lineage.";

  static final String NO_TABLES =
      "No Delta table was found. A lake is a lakehouse, or a folder with tables below it, each"
          + " with a _delta_log.";

  private CoverageWording() {}

  public static String hiddenViews(String lake) {
    return """
    The lake %s has sys_dq_metrics or _mlv_system, so it has materialized lake views, but \
    their lineage is unknown.%s\
    """
        .formatted(lake, FIND_LINEAGE);
  }

  static String unread(String noun, String name, @Nullable String problem) {
    String why = problem == null ? "has not had its first pass yet." : "cannot be read. " + problem;
    return "The " + noun + " " + name + " " + why;
  }

  static String fabricUnread(String lake, String problem) {
    return "The names, shortcuts and refresh jobs of the lake %s may be out of date. %s"
        .formatted(lake, problem);
  }

  static String oldManifest(String name, Instant readAt, String problem) {
    return "The dbt manifest %s cannot be read, so the one that was read at %s is still in use. %s"
        .formatted(name, Times.wire(readAt), problem);
  }

  static String idleManifest(String name, List<String> models) {
    return "No model of the dbt manifest %s is a table in a configured lake: it has %s. Check its lake under lineage in the config, or write it for the target that builds those tables."
        .formatted(name, Words.list(models));
  }

  static String idleRule(String pattern) {
    return "The rule for %s matches nothing. Patterns match whole ids, which start with the lake's name."
        .formatted(Words.quote(pattern));
  }

  static String lakeMoved(String lake, Set<String> views) {
    return """
    The lake %s has another address than when the lineage of %s was reported, so that lineage \
    does not count for its tables. Report it again with the lineage notebook or PUT /lineage, \
    or withdraw it there with an empty list of sources. If it is the same lake, add its old \
    address in full to its aliases.\
    """
        .formatted(lake, Words.list(views));
  }

  static String lakeGone(String lake, Set<String> views, List<String> lakesWithNamesakes) {
    return """
    The lake %s is no longer in the config, so the reported lineage of %s does not count for \
    the tables of the same names in %s. Report it under the new ids with the lineage notebook \
    or PUT /lineage, or withdraw the old ids there with an empty list of sources.\
    """
        .formatted(lake, Words.list(views), Words.list(lakesWithNamesakes));
  }
}
