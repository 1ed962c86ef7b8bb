package io.freshet.core.rules.lineage;

import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.SourceMatcher;
import org.jspecify.annotations.Nullable;

/** The sentences that say why an asset's lineage is unknown or in doubt. */
final class LineageWording {
  static final String NONE_DECLARED =
      "The config lists no sources for it, so it can never be stale.";
  static final String NONE_LISTED =
      "Its lineage lists no sources, so it can never be stale. If it has some, list them under"
          + " views in the config.";
  static final String TOO_MANY_LINKS =
      "Its sources would take the graph past the limit of 500,000 links. Exclude some views, or"
          + " share the lakes out between two Freshets.";
  static final String TOO_MANY_EXTERNALS =
      "Its sources would take the graph past the limit of 20,000 external assets. Add their"
          + " lakes to the config, or correct its sources.";

  private LineageWording() {}

  static String listFrom(Node.Origin origin) {
    return origin == Node.Origin.TABLE_PROPERTY
        ? "Its " + LineageBuilder.PROPERTY + " property"
        : "Its list of source entities";
  }

  static String unreadable(String cause) {
    return cause + " Run the lineage notebook, or list its sources under views in the config.";
  }

  static String takenForTable(String cause) {
    return cause
        + " It is taken for a plain table. If it is a view, list its sources under views in the"
        + " config.";
  }

  static String noSuchId(String typed) {
    return "No one asset has the id " + Words.quote(typed) + ".";
  }

  static String missingView(String whyNot) {
    return "The config declares this view, but no lake has it. " + whyNot;
  }

  static String missingSource(String whyNot) {
    return whyNot + " Correct the id, or add its lake to the config.";
  }

  static String notListed(@Nullable Description twin) {
    return twin != null
        ? "Its files are in a configured lake, where %s has not been found. Check that lake."
            .formatted(twin.twin())
        : "Its platform does not list it. Add its database or catalog to the platform in the"
            + " config, and let Freshet's identity see it.";
  }

  static String unmatched(SourceMatcher.Match match) {
    if (!match.candidates().isEmpty()) {
      return "It could be %s. List the view's sources under views in the config."
          .formatted(Words.list(match.candidates()));
    }
    String hint = " Its lineage does not clearly mean " + Words.list(match.namesakes()) + ".";
    return "It is in no configured lake."
        + (match.namesakes().isEmpty() ? "" : hint)
        + " Add its lake, or an alias for it, to the config, or list the view's sources under"
        + " views.";
  }
}
