package io.freshet.app.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.freshet.connector.azure.events.Delivery;
import io.freshet.connector.lineage.openlineage.RunEvents;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.ReportStatus;
import io.freshet.core.service.TrackCommits;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes that take events and reports. */
final class ReportRoutes {
  private static final int PROBLEMS_SHOWN = 20;

  private ReportRoutes() {}

  static Response events(Request request, Freshet freshet) {
    Delivery delivery = Delivery.of(Json.parse("The body", request.body()));
    Optional<String> code = delivery.validationCode();
    if (code.isPresent()) {
      return Response.json(200, new Fields().text("validationResponse", code.get()));
    }
    TrackCommits.Counts counts =
        freshet
            .trackCommits()
            .accept(delivery.changes(), delivery.jobs(), TrackCommits.OnFailure.QUEUE);
    return Response.json(
        200,
        new Fields().number("accepted", counts.accepted()).number("ignored", counts.ignored()));
  }

  /** The CloudEvents handshake. It grants nothing: each delivery still needs its key. */
  static Response allowEvents(Request request) {
    String origin = request.headers().getOrDefault("webhook-request-origin", "");
    if (!origin.matches("[!-~]{1,255}")) {
      throw new FreshetException(
          "The WebHook-Request-Origin header is missing or is not a host name. OPTIONS serves only"
              + " the CloudEvents handshake.");
    }
    return Response.json(200, new Fields())
        .with("WebHook-Allowed-Origin", origin)
        .with("WebHook-Allowed-Rate", "*")
        .with("Allow", "POST, OPTIONS");
  }

  static Response refresh(Request request, Freshet freshet) {
    Body body = Body.of(request);
    ReportStatus status = status(request, body);
    List<JsonNode> views = body.array("views");
    if (views.isEmpty() || !views.stream().allMatch(JsonNode::isTextual)) {
      throw new FreshetException("views must list at least one asset id, as strings.");
    }
    List<String> ids =
        freshet
            .reports()
            .refresh(
                views.stream().map(JsonNode::asText).toList(),
                Times.parse("startedAt", body.text("startedAt")),
                Times.parse("endedAt", body.text("endedAt")),
                status);
    return Response.json(
        200,
        new Fields().number("accepted", ids.size()).texts("views", ids).word("status", status));
  }

  static Response load(Request request, Freshet freshet) {
    Body body = Body.of(request);
    ReportStatus status = status(request, body);
    Instant time =
        body.optionalText("time")
            .map(text -> Times.parse("time", text))
            .orElseGet(freshet.clock()::instant);
    return Response.json(
        200,
        new Fields()
            .text("id", freshet.reports().load(body.text("id"), time, status))
            .time("time", time)
            .word("status", status));
  }

  /**
   * A report with no status is a success. So anything that looks like a misplaced failure is
   * refused, or it would count as one.
   */
  private static ReportStatus status(Request request, Body body) {
    if (request.param("status").isPresent()) {
      throw new FreshetException(
          "status is in the query, where it is not read. Put it in the body.");
    }
    JsonNode status = body.withKeys("status").json().get("status");
    if (status != null) {
      return Words.constant(
          "status", status.isTextual() ? status.asText() : status.toString(), ReportStatus.class);
    }
    body.json()
        .forEachEntry(
            (name, value) -> {
              if (value.asText().equalsIgnoreCase(Words.wire(ReportStatus.FAILED))) {
                throw new FreshetException(
                    "There is no field "
                        + Words.quote(name)
                        + " here. To report a failure, send it as status.");
              }
            });
    return ReportStatus.SUCCEEDED;
  }

  static Response lineage(Request request, Freshet freshet) {
    Map<String, String> sources = new LinkedHashMap<>();
    for (JsonNode entry : Body.of(request).array("views")) {
      Body view = new Body(entry);
      // A table property's value is JSON inside a string, and may be passed on as it is.
      sources.put(
          view.text("id"),
          entry.path("sources").isTextual()
              ? view.text("sources")
              : JsonNodeFactory.instance.arrayNode().addAll(view.array("sources")).toString());
    }
    List<String> unmatched = freshet.reports().lineage(sources);
    return Response.json(
        200,
        new Fields()
            .number("accepted", sources.size() - unmatched.size())
            .texts("unmatched", unmatched));
  }

  /** One bad event does not stop the others of its request. */
  static Response runEvents(Request request, Freshet freshet) {
    RunEvents read = RunEvents.in(request.body(), freshet.clock().instant());
    if (read.events().isEmpty() && !read.problems().isEmpty()) {
      throw new FreshetException(read.problems().get(0));
    }
    int accepted = freshet.lineageEvents().accept(read.events(), read.others());
    return Response.json(
        200,
        new Fields()
            .number("accepted", accepted)
            .number("ignored", read.events().size() + read.others() - accepted)
            .number("refused", read.problems().size())
            .texts("problems", read.problems().stream().limit(PROBLEMS_SHOWN).toList()));
  }
}
