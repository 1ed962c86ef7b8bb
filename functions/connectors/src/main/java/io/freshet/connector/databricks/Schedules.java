package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.ExpiringCache;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.facts.PlatformRefreshes.Mode;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds a pipeline's schedule, in its own settings or in a job that runs it. */
final class Schedules {
  private final DatabricksApi api;
  private final ExpiringCache<String, List<JsonNode>> settings;

  Schedules(DatabricksApi api, InstantSource clock) {
    this.api = api;
    settings = new ExpiringCache<>(Duration.ofHours(1), clock);
  }

  /** No verdict rests on a schedule, so a refusal gives an empty result and no error. */
  Optional<Schedule> of(String pipeline) {
    String path = DatabricksApi.pipeline(pipeline);
    Stream<Schedule> own =
        read(pipeline, () -> List.of(api.rest.get(path).require("").path("spec")))
            .flatMap(spec -> ofPipeline(spec).stream());
    Stream<Schedule> byJobs =
        read("", () -> api.list("/api/2.2/jobs/list?expand_tasks=true&limit=100", "jobs", ""))
            .flatMap(job -> ofTasks(job.path("settings"), pipeline));
    return Stream.concat(own, byJobs)
        .min(Comparator.comparing(schedule -> schedule.mode() == Mode.MANUAL));
  }

  private Stream<JsonNode> read(String key, Supplier<List<JsonNode>> ask) {
    return settings.get(key, () -> RestClient.unlessRefused(ask, cause -> List.of())).stream();
  }

  private static Optional<Schedule> ofPipeline(JsonNode spec) {
    JsonNode cron = spec.path("trigger").path("cron");
    if (AnswerFields.flag(spec, "continuous")) {
      return Optional.of(Schedule.of(Mode.CONTINUOUS));
    } else if (cron.isObject()) {
      return Optional.of(
          Schedule.cron(
              AnswerFields.text(cron, "quartz_cron_schedule"),
              cron.path("timezone_id").asText("UTC")));
    }
    return spec.path("trigger").has("manual")
        ? Optional.of(Schedule.of(Mode.MANUAL))
        : Optional.empty();
  }

  private static Stream<Schedule> ofTasks(JsonNode job, String pipeline) {
    return job.path("tasks")
        .valueStream()
        .filter(
            task -> AnswerFields.text(task.path("pipeline_task"), "pipeline_id").equals(pipeline))
        .map(task -> runsWithJob(task) ? ofJob(job) : ofJob(job).neverDue());
  }

  /** A task that waits for others, or is for part of a pipeline, is not due when its job is. */
  private static boolean runsWithJob(JsonNode task) {
    return task.path("depends_on").isEmpty()
        && Selection.of(task.path("pipeline_task")).isWholePipeline();
  }

  /** A job has a list of triggers, or the three older settings. */
  private static Schedule ofJob(JsonNode job) {
    Stream<JsonNode> older =
        Stream.of(asTrigger(job, "continuous"), asTrigger(job, "schedule"), job.path("trigger"));
    return Schedule.anyOf(
        Stream.concat(older, job.path("triggers").valueStream())
            .filter(Schedules::isOn)
            .map(
                each ->
                    each.hasNonNull("sql_condition")
                        ? ofTrigger(each).onCondition()
                        : ofTrigger(each))
            .toList());
  }

  /** Gives an older setting the form of a trigger, whose pause status and condition are on top. */
  private static JsonNode asTrigger(JsonNode job, String kind) {
    return job.path(kind) instanceof ObjectNode setting
        ? setting.deepCopy().set(kind, setting)
        : job.path(kind);
  }

  private static Schedule ofTrigger(JsonNode trigger) {
    JsonNode cron = trigger.path("schedule");
    if (trigger.hasNonNull("continuous")) {
      return Schedule.of(Mode.CONTINUOUS);
    } else if (cron.isObject()) {
      return Schedule.cron(
          AnswerFields.text(cron, "quartz_cron_expression"),
          cron.path("timezone_id").asText("UTC"));
    } else if (trigger.hasNonNull("periodic")) {
      return Schedule.every(
          trigger.path("periodic").path("interval").asInt(1),
          AnswerFields.text(trigger.path("periodic"), "unit"));
    } else if (trigger.hasNonNull("table_update")) {
      return Schedule.of(Mode.ON_UPDATE);
    }
    return Schedule.of(
        Mode.MANUAL, trigger.hasNonNull("file_arrival") ? "when a file arrives" : null);
  }

  private static boolean isOn(JsonNode setting) {
    return setting.isObject() && !AnswerFields.text(setting, "pause_status").equals("PAUSED");
  }
}
