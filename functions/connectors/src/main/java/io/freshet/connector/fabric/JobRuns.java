package io.freshet.connector.fabric;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.event.JobEvent;
import io.freshet.core.model.facts.JobRun;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a job's run, as the API or an event tells of it. */
public final class JobRuns {
  /** Real ids are GUIDs. A longer one is cut, or it could fill the row that holds a lake's runs. */
  private static final int MAX_ID_LENGTH = 200;

  private static final List<String> THROTTLING =
      List.of("MLV_SPARK_JOB_CAPACITY_THROTTLING", "RequestBlocked");

  private JobRuns() {}

  /** Fabric has two names for this type of job. */
  static boolean refreshesViews(JsonNode job) {
    return Texts.fold(AnswerFields.text(job, "jobType")).endsWith("materializedlakeviews");
  }

  static JobRun listed(JsonNode job, String lakehouse) {
    JsonNode failure = job.path("failureReason");
    String reason =
        failure.isTextual()
            ? failure.asText()
            : failure.path("message").asText(AnswerFields.text(failure, "errorCode"));
    return new JobRun(
        Words.cut(AnswerFields.text(job, "id"), MAX_ID_LENGTH),
        lakehouse,
        isScheduled(job, "invokeType"),
        outcome(AnswerFields.text(job, "status")),
        AnswerFields.time(job, "startTimeUtc").orElse(null),
        AnswerFields.time(job, "endTimeUtc").orElse(null),
        reason.isBlank() ? null : Words.sentence(reason),
        retryOf(failure));
  }

  /** Why a failed run or request may work next time. Some errors have their code only as text. */
  static JobRun.@Nullable Retry retryOf(JsonNode error) {
    String code = error.isTextual() ? error.asText() : AnswerFields.text(error, "errorCode");
    if (THROTTLING.stream().anyMatch(code::contains)) {
      return JobRun.Retry.THROTTLED;
    }
    return AnswerFields.flag(error, "isRetriable") ? JobRun.Retry.RETRIABLE : null;
  }

  /** Empty unless the event says that a job has ended. Its type has one of two prefixes. */
  public static Optional<JobEvent> announced(String type, JsonNode data) {
    JobRun.State outcome = outcome(AnswerFields.text(data, "jobStatus"));
    String lower = Texts.fold(type);
    if (!lower.matches(
        "microsoft\\.fabric\\.(jobevents\\.)?itemjob(succeeded|failed|statuschanged)")) {
      return Optional.empty();
    } else if (lower.endsWith("failed")
        && (outcome == JobRun.State.UNFINISHED || outcome == JobRun.State.COMPLETED)) {
      outcome = JobRun.State.FAILED;
    } else if (lower.endsWith("succeeded") && AnswerFields.text(data, "jobStatus").isEmpty()) {
      outcome = JobRun.State.COMPLETED;
    }
    JobRun run =
        new JobRun(
            Words.cut(AnswerFields.text(data, "jobInstanceId"), MAX_ID_LENGTH),
            "",
            // Fabric misspells the field, and may one day correct it.
            isScheduled(data, "jobInovkeType") || isScheduled(data, "jobInvokeType"),
            outcome,
            AnswerFields.time(data, "jobStartTime").orElse(null),
            AnswerFields.time(data, "jobEndTime").orElse(null),
            null,
            null);
    return outcome == JobRun.State.UNFINISHED || run.id().isEmpty() || run.endedAt() == null
        ? Optional.empty()
        : Optional.of(
            new JobEvent(
                AnswerFields.text(data, "workspaceId"),
                AnswerFields.text(data, "itemId"),
                refreshesViews(data),
                run));
  }

  private static boolean isScheduled(JsonNode job, String field) {
    return AnswerFields.text(job, field).equalsIgnoreCase("Scheduled");
  }

  /** An unknown status is taken as unfinished, so that it never counts as a refresh. */
  private static JobRun.State outcome(String status) {
    return switch (Texts.fold(status)) {
      case "completed", "succeeded" -> JobRun.State.COMPLETED;
      case "failed" -> JobRun.State.FAILED;
      case "cancelled", "canceled" -> JobRun.State.CANCELLED;
      case "deduped" -> JobRun.State.SKIPPED;
      default -> JobRun.State.UNFINISHED;
    };
  }
}
