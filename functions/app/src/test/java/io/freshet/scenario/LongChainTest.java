package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.Response;
import io.freshet.testkit.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Five thousand views, each reading the one before. */
class LongChainTest extends Rig {
  private static final int VIEWS = 5_000;
  private static final String LAST = "sales.dbo.v" + VIEWS;

  @Test
  void everyAnswerReachesFromOneEndToTheOther() {
    TestTable root = table("v0").create(at("03-01 08:00"));
    IntStream.rangeClosed(1, VIEWS)
        .forEach(i -> table("v" + i).from("v" + (i - 1)).create(at("03-01 09:00").plusMillis(i)));
    root.append(at("03-02 08:00"));
    start("rules: [{match: '*', targetLag: 1h}]\ngates: {morning: {views: [" + LAST + "]}}");
    poll("03-02 12:00");

    assertThat(get("staleness?limit=1").at("/summary/stale").asInt()).isEqualTo(VIEWS);
    assertThat(texts(asset(LAST).path("rootCauses"))).containsExactly("sales.dbo.v0");
    assertThat(get("lineage?limit=10000&direction=upstream&id=" + LAST).path("edges"))
        .hasSize(VIEWS);
    for (String format : List.of("text", "mermaid", "dot", "html")) {
      Response diagram = call("GET", "lineage?format=" + format, "");
      assertThat(Stream.of("sales.dbo.v0", LAST)).as(format).allMatch(diagram.body()::contains);
    }
    JsonNode lastStep = get("refresh-plan?limit=10000&id=" + LAST).path("steps").get(VIEWS - 1);
    assertThat(lastStep.path("wave").asInt()).isEqualTo(VIEWS);
    assertThat(marker("2026-03-02.json").path("sources").findValuesAsText("id"))
        .containsExactly("sales.dbo.v0");
    assertThat(get("advice?limit=10000").path("advice")).hasSize(VIEWS);

    poll("03-02 14:00");
    assertThat(each(get("incidents?state=open").path("incidents"), "viewCount"))
        .containsExactly("" + VIEWS);
  }
}
