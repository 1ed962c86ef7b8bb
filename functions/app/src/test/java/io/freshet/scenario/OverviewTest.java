package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code GET /overview} tells the page. */
class OverviewTest extends GateRig {
  private static final String W = "sales.dbo.w";

  @Override
  String moreConfig() {
    return """
    views:
      sales.dbo.v: {sources: [sales.dbo.a]}
      sales.dbo.w: {sources: [sales.dbo.v]}
    rules:
      - {match: sales.dbo.w, owner: Finance}
    """;
  }

  /** The views are behind two loads of a, and b has not come. */
  @BeforeEach
  void aBadMorning() {
    table("v").create(at("02-01 13:00"));
    table("w").create(at("02-01 14:00"));
    a.append(at("03-03 02:00")).append(at("03-03 05:00"));
    startGate("");
    passAt("03-03 07:30");
  }

  private List<String> nodes(String query) {
    return each(get("overview?" + query).path("nodes"), "id");
  }

  @Test
  void theSourceOfALateGateIsLateWithoutARule() {
    JsonNode overview = get("overview?status=late");

    assertThat(asset(B).path("timeliness").asText()).isEqualTo("noRule");
    assertThat(each(overview.path("nodes"), "id")).containsExactly(B);
    assertThat(texts(overview.at("/nodes/0/lateFor"))).containsExactly("morning");
    assertThat(overview.at("/summary/late").asInt()).isEqualTo(1);
  }

  @Test
  void aShadowGateMakesNothingLate() {
    startGate("shadow: true");
    passAt("03-04 07:30");

    assertThat(nodes("status=late")).isEmpty();
  }

  @Test
  void aRootCauseIsTheFirstChangeThatTheViewsLack() {
    JsonNode causes = get("overview").path("rootCauses");

    assertThat(each(causes, "id")).containsExactly(B, A);
    assertThat(causes.at("/1/since").asText()).isEqualTo(wire("03-03 02:00"));
    assertThat(causes.at("/1/viewCount").asInt()).isEqualTo(2);
  }

  @Test
  void filtersCombine() {
    assertThat(nodes("status=stale")).containsExactly(V, W);
    assertThat(nodes("status=stale&owner=finance")).containsExactly(W);
    assertThat(nodes("kind=table&lake=sales&schema=sales.dbo")).containsExactly(A, B);
    assertThat(nodes("search=FIN+dbo")).containsExactly(W);
    assertThat(nodes("id=" + V + "&direction=upstream")).containsExactly(A, V);
    assertThat(nodes("id=sales.dbo.gone")).isEmpty();
    assertThat(nodes("lake=sal")).isEmpty();
  }

  @Test
  void onlyAnEstateAboveTheGivenSizeIsCutToASelection() {
    JsonNode cut = get("overview?whole=3&top=0&status=stale");

    assertThat(each(cut.path("nodes"), "id")).as("the root causes").containsExactly(A, B);
    assertThat(each(get("overview?top=9&status=stale").path("nodes"), "top"))
        .containsExactly("false", "false", "true", "true");
    assertThat(cut.path("matching").asInt()).isEqualTo(2);
    assertThat(cut.at("/schemas/0/stale").asInt()).isEqualTo(2);
    assertThat(cut.at("/summary/assets").asInt()).isEqualTo(4);
    assertThat(nodes("top=0&about=" + W)).containsExactly(A, B, V, W);
    assertThat(nodes("whole=4&top=0&status=stale")).containsExactly(A, B, V, W);
    assertThat(get("overview?whole=4&top=0").has("schemas")).isFalse();
  }

  @Test
  void anExportSaysWhatItLacksEvenWithoutScripts() {
    assertThat(call("GET", "lineage?format=html&depth=1&id=" + A, "").body())
        .contains("<noscript><pre>Warning: This file holds only 2 of 4 assets");
    assertThat(call("GET", "lineage?format=html", "").body()).doesNotContain("holds only");
  }

  @Test
  void onlyTheDemoCanBePlayedWith() {
    assertThat(get("overview").has("demo")).isFalse();
    assertThat(call("POST", "demo", "{\"move\": \"land\", \"id\": \"sales.dbo.a\"}").status())
        .isEqualTo(404);
  }
}
