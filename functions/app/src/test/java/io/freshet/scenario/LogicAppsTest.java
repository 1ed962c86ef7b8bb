package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.flows.WorkflowRun;
import io.freshet.flows.WorkflowRun.Answer;
import io.freshet.flows.WorkflowRun.Call;
import io.freshet.testkit.ChatLimits;
import io.freshet.testkit.JsonFiles;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs both Logic Apps against Freshet, with stand-ins for Key Vault, Power BI and Teams. */
class LogicAppsTest extends GateRig {
  private static final String PARAMETERS =
      """
      {"freshetUrl": "http://localhost", "freshetAuthentication": {"type": "None"},
       "vaultUrl": "https://vault.example/", "vaultAudience": "https://vault.azure.net",
       "webhookName": "teams-webhook", "gate": "morning", "workspaceId": "w", "semanticModelId": "m"}
      """;

  private final List<Instant> refreshes = new ArrayList<>();
  private final List<JsonNode> cards = new ArrayList<>();
  private Instant modelBusyUntil = Instant.MIN;
  private int historyStatus = 200;
  private Consumer<ObjectNode> editAnswer = answer -> {};
  private Runnable whileWaiting = () -> {};
  private TestTable v;

  @Override
  String moreConfig() {
    return "views:\n  " + V + ":\n    sources: [" + A + ", " + B + "]\n";
  }

  @BeforeEach
  void landTheSources() {
    v = table("v").create(at("02-01 13:00"));
    startGate("views: [" + V + "]");
    pass();
    bothLand("03-03 01:00");
    passAt("03-03 04:00");
    useKeys(ApiKeys.required(Map.of("FRESHET_READ_KEYS", "old")));
  }

  private void refreshTheView() {
    v.overwrite(clock.instant());
    pass();
  }

  private boolean run(String workflow) {
    return new WorkflowRun(Json.parse("parameters", PARAMETERS), this::serve, this::pause)
        .succeeds(JsonFiles.read("infra/logic-apps/" + workflow + ".json"));
  }

  private void pause(Duration length) {
    clock.set(clock.instant().plus(length));
    assertThat(clock.instant()).isBefore(at("03-05 00:00"));
    whileWaiting.run();
  }

  private Answer serve(Call call) {
    String audience = call.inputs().at("/authentication/audience").asText();
    return switch (call.uri().getHost()) {
      case "vault.example" -> {
        assertThat(audience).isEqualTo("https://vault.azure.net");
        boolean isKey = call.uri().getPath().equals("/secrets/freshet-read-key");
        yield answer(200, new Fields().text("value", isKey ? "old, new" : "https://teams.example"));
      }
      case "api.powerbi.com" -> {
        assertThat(audience).isEqualTo("https://analysis.windows.net/powerbi/api");
        yield powerBi(call);
      }
      case "teams.example" -> {
        cards.add(ChatLimits.checkTeams(call.inputs().path("body")));
        yield answer(202, new Fields());
      }
      default -> {
        String key = call.inputs().at("/headers/x-api-key").asText();
        Response response = call(call.method(), call.uri().toString(), "", "x-api-key", key);
        ObjectNode body = (ObjectNode) json(response);
        editAnswer.accept(body);
        yield new Answer(response.status(), response.headers(), body);
      }
    };
  }

  /** A model takes one refresh at a time, and its history calls a running one Unknown. */
  private Answer powerBi(Call call) {
    assertThat(call.uri()).hasPath("/v1.0/myorg/groups/w/datasets/m/refreshes");
    boolean busy = clock.instant().isBefore(modelBusyUntil);
    if (call.method().equals("GET")) {
      List<String> history = busy ? List.of("Unknown") : List.of();
      return answer(
          historyStatus,
          new Fields().objects("value", history, status -> new Fields().text("status", status)));
    }
    // Any other field would ask for an enhanced refresh, which shared capacity refuses.
    assertThat(call.inputs().path("body").fieldNames()).toIterable().containsOnly("notifyOption");
    if (!busy) {
      refreshes.add(clock.instant());
    }
    return answer(busy ? 400 : 202, new Fields());
  }

  private static Answer answer(int status, Fields body) {
    return new Answer(status, Map.of(), body.node());
  }

  @Test
  void theModelIsRefreshedOnceTheGateIsConfirmed() {
    whileWaiting =
        () -> {
          if (clock.instant().equals(at("03-03 04:05"))) {
            refreshTheView();
          }
        };

    assertThat(run("refresh-model")).isTrue();
    assertThat(refreshes).containsExactly(at("03-03 04:05"));
  }

  /** By its date alone, the second request would wait for the hour after. */
  @Test
  void anHourlyGateIsWaitedForInThePeriodThatTheRunFound() {
    start(moreConfig() + "gates: {morning: {views: [" + V + "], every: 1h}}");
    passAt("03-03 05:01");
    bothLand("03-03 05:10");
    pass();
    clock.set(at("03-03 05:20"));
    refreshTheView();
    editAnswer = answer -> clock.set(at("03-03 06:01"));
    whileWaiting = () -> passAt("03-03 08:05");

    assertThat(run("refresh-model")).isTrue();
    assertThat(refreshes).hasSize(1);
  }

  @Test
  void aRefreshThatIsRunningIsWaitedOut() {
    whileWaiting = this::confirmOnce;
    modelBusyUntil = at("03-03 04:30");

    assertThat(run("refresh-model")).isTrue();
    assertThat(refreshes)
        .singleElement()
        .satisfies(time -> assertThat(time).isBetween(modelBusyUntil, at("03-03 04:32")));
  }

  @Test
  void aModelThatStaysBusyFailsTheRun() {
    whileWaiting = this::confirmOnce;
    modelBusyUntil = Instant.MAX;

    assertThat(run("refresh-model")).isFalse();
    assertThat(clock.instant()).isBefore(at("03-03 09:05"));
  }

  @Test
  void aHistoryThatCannotBeReadStopsNoRefresh() {
    whileWaiting = this::confirmOnce;
    historyStatus = 403;

    assertThat(run("refresh-model")).isTrue();
    assertThat(refreshes).hasSize(1);
  }

  private void confirmOnce() {
    refreshTheView();
    whileWaiting = () -> {};
  }

  @Test
  void aMissedDayFailsTheRunAndRefreshesNothing() {
    passAt("03-04 04:00");
    whileWaiting = () -> passAt("03-04 18:05");

    assertThat(run("refresh-model")).isFalse();
    assertThat(refreshes).isEmpty();
  }

  /** Azure may fire a recurrence a minute early, and the hour may be the first of a window. */
  @Test
  void aRunThatStartsEarlyDoesNotTakeTheDayBeforeForItsOwn() {
    refreshTheView();
    JsonNode schedule =
        JsonFiles.read("infra/logic-apps/refresh-model.json")
            .at("/triggers/Every_day/recurrence/schedule");
    clock.set(at("03-03 17:59").plus(Duration.ofMinutes(schedule.at("/minutes/0").asInt())));
    pass();
    whileWaiting = () -> passAt("03-04 18:05");

    assertThat(run("refresh-model")).isFalse();
    assertThat(refreshes).isEmpty();
  }

  @Test
  void staleViewsArePostedUntilThereAreNone() {
    assertThat(run("stale-views")).isTrue();
    refreshTheView();
    assertThat(run("stale-views")).isTrue();

    assertThat(cards).hasSize(1);
    assertThat(cards.get(0).findValuesAsText("text"))
        .startsWith("Freshet: 1 stale, 0 unknown", V + ": ");
  }

  @ParameterizedTest
  @CsvSource({
    "x, 300, 20",
    "x, 2000, 20",
    "売, 100, 20",
    "売, 400, 8",
    "{{DATE(2026-03-03T07:00:00Z)}}, 1, 20",
    "{{{TIME(2026-03-03T07:00:00Z)}}, 1, 20"
  })
  void anyNamesFitTheCardAndStayText(String text, int times, int shown) {
    JsonNode asset =
        new Fields().text("id", text.repeat(times)).text("reason", text.repeat(times)).node();
    editAnswer = answer -> answer.putArray("assets").addAll(Collections.nCopies(20, asset));

    assertThat(run("stale-views")).isTrue();
    assertThat(cards.get(0).at("/body/1/items")).hasSize(shown);
  }
}
