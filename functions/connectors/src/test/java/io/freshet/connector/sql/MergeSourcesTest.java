package io.freshet.connector.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetIds;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected names are those that a reader of each statement finds in it. */
class MergeSourcesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
              a.b      | a.b s
              a.b      | (SELECT id FROM a.b WHERE NOT test) s
              a.b c.d  | (select * from a.b x left anti join c.d y using (id)) s
              a b c    | (SELECT * FROM a, b AS x, (SELECT 1 FROM c) y WHERE f(1, z) GROUP BY p, q) s
              a b      | (SELECT * FROM a UNION ALL SELECT x, y FROM b ORDER BY x, y) s
              a        | (SELECT extract(year FROM d), trim(BOTH 'x' FROM n) FROM a WHERE p IS DISTINCT FROM q) s
              a        | (SELECT * FROM a LATERAL VIEW explode(m) t AS k, v) s
              a b      | (SELECT * FROM (a JOIN b ON a.id = b.id)) s
              a c      | (WITH x AS (SELECT * FROM a), y (id) AS (SELECT * FROM x JOIN c) SELECT * FROM y) s
              orders   | (WITH orders AS (SELECT * FROM orders) SELECT * FROM orders) s
              a        | (SELECT 'FROM no', t.from, t.join /* FROM none */ FROM a t) s
              a.b      | (SELECT * FROM table_changes('a.b', 3)) s
              a.`b.c`  | `a`.`b.c` s
              a        | (SELECT DISTINCT * FROM a) s
          a        | (SELECT o.* FROM a o) s
          größe    | größe s
              a b      | (SELECT * FROM a WHERE id IN (SELECT id FROM b)) s
              ^^       | (VALUES (1, 2), (3, 4)) s(id, n)
              ^^       | (SELECT * FROM VALUES (1, 2), (3, 4)) s
              ^^       | (SELECT * FROM range(3)) s
          """)
  void findsEachTableThatIsRead(String names, String using) {
    MergeSources.Names found =
        MergeSources.in(
                "-- nightly\nMERGE INTO s.t t USING "
                    + using
                    + " ON t.id = s.id WHEN MATCHED THEN UPDATE SET a = 1, b = 2 WHEN NOT MATCHED"
                    + " THEN INSERT (a, b) VALUES (1, 2)")
            .orElseThrow();

    assertThat(found.target()).containsExactly("s", "t");
    assertThat(found.sources().stream().map(AssetIds::join).collect(Collectors.joining(" ")))
        .isEqualTo(names);
  }

  @Test
  void aMergeCanFollowItsCommonTableExpressions() {
    assertThat(
            MergeSources.in(
                "WITH n AS (SELECT * FROM a.b) MERGE WITH SCHEMA EVOLUTION INTO t USING n ON true"
                    + " WHEN MATCHED THEN DELETE"))
        .contains(new MergeSources.Names(List.of("t"), List.of(List.of("a", "b"))));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SELECT merge FROM a",
        "WITH a AS (SELECT 1) INSERT INTO b SELECT * FROM a",
        "MERGE"
      })
  void otherStatementsGiveNothing(String sql) {
    assertThat(MergeSources.in(sql)).isEmpty();
  }

  @Test
  void aStatementThatIsCutAnywhereIsStillRead() {
    String sql =
        "MERGE INTO `s`.t USING (WITH x AS (SELECT 'a' FROM a.b /* c */) SELECT * FROM x,"
            + " identifier('c')) s ON 1";
    for (int end = sql.indexOf(" /*"); end <= sql.length(); end++) {
      assertThat(MergeSources.in(sql.substring(0, end)).orElseThrow().sources())
          .startsWith(List.of("a", "b"));
    }
  }
}
