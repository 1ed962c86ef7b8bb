package io.freshet.flows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.Json;
import io.freshet.testkit.ApiDescription;
import io.freshet.testkit.JsonFiles;
import io.freshet.testkit.Shared;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LogicAppRoutesTest {
  private static final String FOLDER = "infra/logic-apps/";

  static Stream<String> files() {
    return Stream.of(Shared.ROOT.resolve(FOLDER).toFile().list())
        .filter(name -> name.endsWith(".json"));
  }

  @ParameterizedTest
  @MethodSource("files")
  void everyRouteAndFieldIsDescribed(String file) {
    Workflow workflow = new Workflow(JsonFiles.read(FOLDER + file));

    assertThat(workflow.calls).isNotEmpty();
    assertThat(workflow.fields).isNotEmpty();
    assertThat(workflow.links).allSatisfy(path -> ApiDescription.operation("GET", path));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          refresh-model | /v1/gates/       | /v1/gate/        | not in openapi.json
          refresh-model | "until":         | "till":          | till
          refresh-model | "confirmed"      | "refreshed"      | refreshed
          refresh-model | "closed"         | "shut"           | shut
          refresh-model | ['period']       | ['day']          | day
          refresh-model | x-api-key        | x-functions-key  | a key for
          stale-views   | "status":"stale" | "status":"old"   | old
          stale-views   | ['unknown']      | ['unread']       | unread
          stale-views   | ['assets']       | ['views']        | views
          stale-views   | ['reason']       | ['why']          | why
          """)
  void aMistakeIsCaught(String file, String right, String wrong, String complaint) {
    String text = JsonFiles.read(FOLDER + file + ".json").toString();

    assertThat(text).contains(right);
    assertThatThrownBy(() -> new Workflow(Json.parse(file, text.replace(right, wrong))))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(complaint);
  }
}
