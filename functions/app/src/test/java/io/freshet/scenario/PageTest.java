package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Response;
import io.freshet.testkit.Inbox;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How the page is served and linked to. The tests in a browser cover what it does. */
class PageTest extends GateRig {
  private static final String PAGE = "https://freshet.example/api/v1/ui";

  private final Inbox teams = new Inbox();
  private final Inbox slack = new Inbox();

  @Override
  String moreConfig() {
    return """
    publicUrl: https://freshet.example
    notify:
      cards: {type: teams, url: '%s', kinds: [gate]}
      chat: {type: slack, url: '%s', kinds: [incident]}
    """
        .formatted(teams.url(), slack.url());
  }

  @BeforeEach
  void startWithReceivers() {
    startGate("");
    passAt("03-03 00:30");
  }

  @AfterEach
  void stop() {
    teams.close();
    slack.close();
  }

  @Test
  void thePageAndItsFilesNeedNoKeyAndHoldNoData() {
    useKeys(ApiKeys.required(Map.of("FRESHET_READ_KEYS", "read")));
    Response page = call("GET", "ui", "");
    List<String> files =
        Pattern.compile("(?:src|href)=\"([^\"]+)\"")
            .matcher(page.body())
            .results()
            .map(found -> found.group(1))
            .toList();

    assertThat(page.headers().get("Content-Security-Policy"))
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe", "http", "*");
    assertThat(files).hasSize(4);
    for (String file : files) {
      Response response = call("GET", file, "");
      assertThat(response.status()).as(file).isEqualTo(200);
      assertThat(response.body()).as(file).isNotEmpty().doesNotContain(A);
    }
    assertThat(call("GET", "lineage?format=html", "").status()).isEqualTo(401);
  }

  @Test
  void noOtherResourceIsServed() {
    assertThat(call("GET", "ui/live.js", "").status()).isEqualTo(404);
    assertThat(call("GET", "ui/..%2FPageFiles.class", "").status()).isEqualTo(404);
    assertThat(call("GET", "ui/", "").headers()).containsEntry("Location", "../ui");
  }

  @Test
  void theExportIsADownloadInWhichNamesAreNotMarkup() {
    table("<img src=x onerror=alert(1)>").create(at("02-28 02:00"));
    startGate("");
    passAt("03-05 00:30");
    Response response = call("GET", "lineage?format=html", "");

    assertThat(response.headers().get("Content-Disposition")).startsWith("attachment");
    assertThat(response.body())
        .contains("\\u003cimg src=x", "&lt;img src=x")
        .doesNotContain("<img src=x");
  }

  @Test
  void aMessageLinksToItsOneSubjectOrElseToTheProblems() {
    waitUntil("03-03 07:01");
    a.append(at("03-03 07:02"));
    passAt("03-03 07:03");
    drain();

    assertThat(teams.received())
        .map(card -> card.json().at("/attachments/0/content/actions/0/url").asText())
        .containsExactly(PAGE + "#gate=morning&period=2026-03-03");
    assertThat(slack.received())
        .map(message -> message.json().path("text").asText().replaceFirst("(?s).*\n", ""))
        .containsExactly(PAGE + "#problems=1", PAGE + "#id=" + A);
  }
}
