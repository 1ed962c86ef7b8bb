package io.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Follows the change feed throughout a {@link Workload}, and judges what it was told. */
public final class FeedFollower {
  private static final String ROUTE = "changes?limit=10000";

  private final List<JsonNode> followed = new ArrayList<>();

  /** Reads on from its cursor. {@code api} takes a route, and may be any instance's. */
  public void follow(Function<String, JsonNode> api) {
    String cursor =
        followed.isEmpty() ? "" : followed.get(followed.size() - 1).path("cursor").asText();
    api.apply(ROUTE + "&cursor=" + cursor).path("changes").forEach(followed::add);
  }

  public int size() {
    return followed.size();
  }

  /** The follower has missed nothing, what it was told is true, and the webhook has all of it. */
  public void check(Function<String, JsonNode> api, Workload workload, Inbox webhook) {
    follow(api);
    assertThat(api.apply(ROUTE).path("changes")).containsExactlyElementsOf(followed);
    checkEntries(workload);
    assertThat(webhook.received().stream().map(message -> message.json().path("data")).distinct())
        .containsExactlyInAnyOrderElementsOf(followed);
  }

  /** Each opening is told once, no status is told twice running, and the last word is the truth. */
  private void checkEntries(Workload workload) {
    List<String> opened = new ArrayList<>();
    Map<String, String> lastWord = new TreeMap<>();
    for (JsonNode change : followed) {
      String type = change.path("type").asText();
      if (type.equals("gateReady")) {
        opened.add(change.path("gate").asText());
      } else if (change.path("kind").asText().equals("verdict")) {
        assertThat(lastWord.put(change.path("asset").asText(), type))
            .as("before %s", change)
            .isNotEqualTo(type);
      }
    }
    assertThat(opened).containsExactlyInAnyOrderElementsOf(workload.openGates());
    lastWord.values().removeIf("assetFresh"::equals);
    assertThat(lastWord)
        .isEqualTo(
            workload.staleViews().stream()
                .collect(Collectors.toMap(view -> view, view -> "assetStale")));
  }
}
