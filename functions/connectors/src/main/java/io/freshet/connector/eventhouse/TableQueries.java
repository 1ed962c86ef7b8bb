package io.freshet.connector.eventhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.common.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Asks about many tables in few queries. Kusto refuses a whole query for one table that the caller
 * may not read, so such tables are found by halving, and are then asked about apart from the rest.
 */
final class TableQueries {
  private static final int TABLES_AT_ONCE = 40;
  private static final Duration KEPT_APART = Duration.ofHours(1);

  /** The rows that were returned, and the cause for each table that was refused. */
  record Answers(List<JsonNode> rows, Map<String, String> refusals) {}

  /** When each refused table may be queried with the others again, by database and table. */
  private final Map<List<String>, Instant> apartUntil = new ConcurrentHashMap<>();

  /** {@code kql} writes one query for a group of the tables. */
  Answers ask(KustoApi api, List<String> tables, Function<List<String>, String> kql, Instant now) {
    apartUntil.values().removeIf(until -> !now.isBefore(until));
    Round round = new Round(api, kql, now);
    List<String> apart = new ArrayList<>();
    List<String> others = new ArrayList<>();
    tables.forEach(table -> (apartUntil.containsKey(round.key(table)) ? apart : others).add(table));
    for (List<String> some : inGroups(others)) {
      Optional<String> cause = round.refusalOf(some);
      if (cause.isPresent()) {
        api.refusalOfAnyQuery()
            .ifPresentOrElse(
                ofAll -> round.refuse(some, ofAll), () -> round.halve(some, cause.get()));
      }
    }
    for (List<String> some : inGroups(apart)) {
      round.refusalOf(some).ifPresent(cause -> round.refuse(some, cause));
    }
    return round.answers;
  }

  private static List<List<String>> inGroups(List<String> tables) {
    return IntStream.iterate(0, from -> from < tables.size(), from -> from + TABLES_AT_ONCE)
        .mapToObj(from -> tables.subList(from, Math.min(tables.size(), from + TABLES_AT_ONCE)))
        .toList();
  }

  /** The queries of one pass over one database. */
  private final class Round {
    private final KustoApi api;
    private final Function<List<String>, String> kql;
    private final Instant now;
    private final Answers answers = new Answers(new ArrayList<>(), new HashMap<>());

    Round(KustoApi api, Function<List<String>, String> kql, Instant now) {
      this.api = api;
      this.kql = kql;
      this.now = now;
    }

    List<String> key(String table) {
      return List.of(api.database(), table);
    }

    /** Sends the query, and keeps its rows unless it is refused. */
    Optional<String> refusalOf(List<String> tables) {
      String fix =
          "If the table has a restricted view access policy, give Freshet's identity the"
              + " UnrestrictedViewer role on the database "
              + Words.quote(api.database())
              + ".";
      return RestClient.unlessRefused(
          () -> {
            answers.rows().addAll(api.query(kql.apply(tables), fix));
            tables.forEach(table -> apartUntil.remove(key(table)));
            return Optional.empty();
          },
          Optional::of);
    }

    void refuse(List<String> tables, String cause) {
      tables.forEach(table -> answers.refusals().put(table, cause));
    }

    void halve(List<String> refused, String cause) {
      if (refused.size() == 1) {
        apartUntil.put(key(refused.get(0)), now.plus(KEPT_APART));
        refuse(refused, cause);
        return;
      }
      int middle = refused.size() / 2;
      for (List<String> half :
          List.of(refused.subList(0, middle), refused.subList(middle, refused.size()))) {
        refusalOf(half).ifPresent(again -> halve(half, again));
      }
    }
  }
}
