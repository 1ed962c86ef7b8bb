package io.freshet.connector.eventhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One rule by which rows that reach a source are written to a target. */
record UpdatePolicy(
    String target, String source, String query, boolean enabled, boolean transactional) {
  /**
   * Reads the rows of {@code .show table * policy update}. A wildcard source gives a policy for
   * each table that it matches.
   */
  static List<UpdatePolicy> read(List<JsonNode> rows, Set<String> tables) {
    List<UpdatePolicy> policies = new ArrayList<>();
    for (JsonNode row : rows) {
      String target =
          AnswerFields.text(row, "EntityName").replaceFirst("(?s)^\\[.*?]\\.\\[(.*)]$", "$1");
      String text = AnswerFields.text(row, "Policy");
      for (JsonNode policy :
          text.isBlank()
              ? row.path("Policy")
              : Json.parse("The update policy of " + target, text)) {
        String source = AnswerFields.text(policy, "Source");
        List<String> sources =
            AnswerFields.flag(policy, "SourceIsWildCard")
                ? tables.stream()
                    .filter(new Glob(source)::matches)
                    .filter(table -> !table.equals(target))
                    .toList()
                : List.of(source);
        boolean enabled = AnswerFields.flag(policy, "IsEnabled");
        boolean transactional = AnswerFields.flag(policy, "IsTransactional");
        for (String each : sources) {
          String name = "[" + KqlTokens.literal(each) + "]";
          String query = AnswerFields.text(policy, "Query").replace("$source_table", name);
          policies.add(new UpdatePolicy(target, each, query, enabled, transactional));
        }
      }
    }
    return policies;
  }
}
