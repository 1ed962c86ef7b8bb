package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Steps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.IdMap;
import io.freshet.core.model.facts.Expectation;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenTable;
import io.freshet.core.rules.TableNameMatcher;
import io.freshet.core.rules.lineage.LineageBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The full judge is the oracle: whatever changes, and however time goes on, both say the same. */
class ReassessmentTest {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final List<String> VERBS =
      List.of("load", "load", "overwrite", "empty", "delete", "truncate", "optimize");

  private final Given given = new Given();
  private final Reassessment reassessment = new Reassessment(new TableNameMatcher());
  private final List<String> names = new ArrayList<>();
  private final Map<String, TableFacts> rows = new HashMap<>();
  private final Set<String> dropped = new HashSet<>();
  private Instant now = at("03-02 22:00");

  static IntStream seeds() {
    return IntStream.range(0, 150);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void itAgreesWithTheFullJudge(int seed) {
    Random random = new Random(seed);
    given
        .lake("other")
        .rule("*.t1*", "maxAge=3h")
        .rule("*.t2*", "dueBy=02:00")
        .rule("*.t*3", "targetLag=40m")
        .rule("*.t5", "dueBy=05:30 targetLag=2h")
        .rule("*.t7", "dueBy=01:00");
    IntStream.range(0, 9).forEach(i -> addTable(random));
    scan("sales");
    scan("other");

    for (int step = 0; step < 70; step++) {
      now =
          now.plusSeconds(
              random.nextInt(3) == 0
                  ? 0
                  : random.nextInt(3) == 0 ? random.nextInt(5_400) : random.nextInt(240));
      change(random);
      Facts facts = facts();

      Assessment kept = reassessment.of(facts, now);

      Assessment full =
          Assessment.of(facts, LineageBuilder.build(facts, new TableNameMatcher()), now);
      assertThat(List.copyOf(kept.verdicts().values()))
          .as("step %d", step)
          .isEqualTo(List.copyOf(full.verdicts().values()));
      assertThat(kept.summary()).isEqualTo(full.summary());
      assertThat(kept.warnings()).isEqualTo(full.warnings());
    }
  }

  @Test
  void onlyWhatIsDownstreamOfACommitOrHasExpiredIsJudgedAgain() {
    given.rule("aging", "maxAge=2h");
    Stream.of("changed", "quiet", "aging").forEach(name -> given.table(name, "load 03-02 20:05"));
    given.view("above", "overwrite 03-02 21:00").from("changed");
    given.view("beside", "overwrite 03-02 21:00").from("quiet");
    scan("sales");
    Assessment before = reassessment.of(facts(), now);
    given.get("changed").then("load 03-02 22:01");

    Assessment after = reassessment.of(facts(), at("03-02 22:06"));

    assertThat(IdMap.of(after.verdicts()).changedSince(IdMap.of(before.verdicts())))
        .containsExactlyInAnyOrderElementsOf(Given.ids("changed", "above", "aging"));
  }

  private void scan(String lake) {
    given.scans.put(
        lake, new ScanStatus(now, now, Duration.ofHours(3), 0, null, null, List.of(), null, null));
  }

  private void addTable(Random random) {
    String name = (random.nextInt(4) == 0 ? "other" : "sales") + ".t" + names.size();
    GivenTable table = given.table(name, "load 03-02 01:00");
    if (names.size() > 2) {
      table.from(among(names, random), among(names, random));
    }
    names.add(name);
  }

  private void change(Random random) {
    String name = among(names, random);
    GivenTable table = given.get(name);
    String time = TIME.format(now);
    switch (random.nextInt(22)) {
      case 0, 1, 2 -> scan(among(List.of("sales", "other"), random));
      case 3 -> table.ran(TIME.format(now.minusSeconds(600)), time);
      case 4 -> table.loadedNothing(time);
      case 5 -> table.loadFailed(time).runFailed(time, time);
      case 6 ->
          table.from(
              among(names, random),
              random.nextInt(4) == 0 ? "sales.t" + names.size() : among(names, random));
      case 7 -> addTable(random);
      case 8 -> {
        if (!dropped.remove(name) && dropped.isEmpty()) {
          dropped.add(name);
        } else {
          dropped.clear();
        }
      }
      case 9 ->
          table.failure(
              random.nextBoolean()
                  ? null
                  : new TableFacts.Failure("Behind.", false, false, 3, now, now));
      case 10 ->
          given.expectations.put(
              name,
              List.of(
                  new Expectation(
                      "basis", now, now.plusSeconds(3_000), now, now.plusSeconds(500))));
      case 11 -> table.unfinishedSince(time);
      case 12, 13 -> {}
      default -> table.then(among(VERBS, random) + " " + time);
    }
  }

  /** As in the store, a table that has not changed is the same object as before. */
  private Facts facts() {
    Facts all = given.facts(TIME.format(now));
    Map<String, TableFacts> tables = new TreeMap<>();
    all.tables()
        .forEach(
            (id, table) ->
                tables.put(
                    id,
                    rows.merge(
                        id,
                        table,
                        (old, next) ->
                            next.log().equals(old.log())
                                    && Objects.equals(next.failure(), old.failure())
                                ? old
                                : next)));
    tables.keySet().removeAll(dropped);
    return new Facts(
        all.config(),
        tables,
        all.scanStatuses(),
        all.fabricInfo(),
        all.twins(),
        all.reportedJobs(),
        Map.copyOf(given.expectations),
        all.reportedLineage(),
        all.learned());
  }

  private static <T> T among(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
