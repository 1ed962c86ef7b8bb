package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Brief.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.gate.RefreshTask;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.StoredGate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jobs that a gate's {@code refresh} starts. The lakes a and b are Fabric lakehouses. */
class RefreshTaskPlannerTest {
  private final Given given = new Given().lakehouse("a").lakehouse("b");
  private final GivenGate gate = given.gate("morning");

  @BeforeEach
  void addAssets() {
    given.table("a.orders", "");
    given.view("a.clean", "").from("a.orders");
    given.view("a.by_day", "").from("a.clean");
    given.view("a.unrelated", "").from("a.orders");
    given.view("b.joined", "").from("a.clean");
    given.view("b.direct", "").from("a.orders");
    given.view("a.final", "").from("b.joined");
    given.view("local", "").from("a.orders");
  }

  private List<RefreshTask> tasks(String refresh, @Nullable String sources, String views) {
    gate.refresh = refresh;
    gate.sources = Given.idsIn(sources);
    gate.views = Given.idsIn(views);
    return RefreshTaskPlanner.of(
        new StoredGate(given, "morning").status("06:00"), given.assess("06:00"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                  | a.by_day               | a: a.by_day a.clean
                  | a.final                | a: a.clean, b: b.joined, a: a.final
                  | b.direct a.clean local | a: a.clean, b: b.direct
          a.clean | a.final                | b: b.joined, a: a.final
          """)
  void eachLakehouseRefreshesItsViewsAfterThoseThatFeedThem(
      String sources, String views, String jobs) {
    assertThat(tasks("views", sources, views))
        .map(task -> task.target() + ": " + names(task.views()))
        .containsExactly(jobs.split(", "));
  }

  @Test
  void aJobsIdStandsForThatJob() {
    assertThat(tasks("jobs.nightly", null, "a.final"))
        .containsExactly(RefreshTask.ofJob("jobs.nightly"));
  }

  @Test
  void viewsOutsideOneLakeGiveNothingToStart() {
    assertThatThrownBy(() -> tasks("views", null, "local"))
        .isInstanceOf(FreshetException.class)
        .hasMessageStartingWith(
            "None of its views is a materialized lake view in a lake on OneLake");
  }
}
