package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a view shows of the job that runs its pipeline. It was last refreshed at 09:00. */
class JobTriggersTest extends DatabricksRig {
  private static final Fields CONDITION =
      new Fields().text("sql_query_id", "q1").text("warehouse_id", "w1");

  private static Fields cron(String quartz) {
    return new Fields().text("quartz_cron_expression", quartz).text("timezone_id", "Europe/Berlin");
  }

  private static Fields everyHours(int hours) {
    return new Fields()
        .object("periodic", new Fields().number("interval", hours).text("unit", "HOURS"));
  }

  private void triggers(Fields... all) {
    databricks.job("p1", new Fields().objects("triggers", List.of(all), each -> each));
  }

  private List<String> shown() {
    poll("03-02 12:00");
    return Stream.of("refreshMode", "refreshSchedule", "refreshDueAt")
        .map(field -> asset(ROLLUP).path(field).asText())
        .toList();
  }

  @Test
  void theFirstOfSeveralTriggersThatAreOnIsDue() {
    triggers(
        everyHours(1).text("pause_status", "PAUSED"),
        new Fields().object("schedule", cron("0 0 18 * * ?")),
        everyHours(2).object("sql_condition", CONDITION),
        everyHours(6).text("pause_status", "UNPAUSED"),
        new Fields().object("table_update", new Fields()));

    assertThat(shown())
        .containsExactly(
            "cron",
            "0 0 18 * * ? in Europe/Berlin; every 2 hours, if its SQL condition holds; every 6"
                + " hours; when a table is updated",
            wire("03-02 15:00"));
  }

  @Test
  void aContinuousTriggerInTheListIsRead() {
    triggers(new Fields().object("continuous", new Fields()));

    assertThat(shown()).containsExactly("continuous", "", "");
  }

  @Test
  void aScheduleWithAConditionIsNeverOverdue() {
    databricks.job("p1", "schedule", cron("0 0 10 * * ?").object("sql_condition", CONDITION));

    assertThat(shown())
        .containsExactly("cron", "0 0 10 * * ? in Europe/Berlin, if its SQL condition holds", "");
    assertThat(asset(ROLLUP).path("warnings")).isEmpty();
  }

  @Test
  void aTriggerWithAConditionIsNeverOverdue() {
    databricks.job("p1", "trigger", everyHours(1).object("sql_condition", CONDITION));

    assertThat(shown()).containsExactly("interval", "every 1 hour, if its SQL condition holds", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"refresh_selection", "full_refresh_selection", "refresh_flow_selection"})
  void aTaskForPartOfAPipelineIsNeverOverdue(String selection) {
    databricks.job("p1", "schedule", cron("0 0 10 * * ?")).texts(selection, List.of("other"));

    assertThat(shown()).containsExactly("cron", "0 0 10 * * ? in Europe/Berlin", "");
  }
}
