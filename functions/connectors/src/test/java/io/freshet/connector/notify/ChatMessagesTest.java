package io.freshet.connector.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.alert.Posted;
import io.freshet.testkit.ChatLimits;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChatMessagesTest {
  private static final String PAGE = "https://freshet.example";

  private static JsonNode card(List<Posted> changes) {
    return ChatLimits.checkTeams(ChatMessages.teams(changes, "1-1", PAGE).node());
  }

  private static String slackText(List<Posted> changes) {
    return ChatLimits.checkSlack(ChatMessages.slack(changes, "1-1", PAGE).node());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void noNumberOfBracesMakesACardExpandADate(int braces) {
    String text = "{".repeat(braces) + "DATE(2026-03-03T07:00:00Z)}}";

    String shown = card(Changes.saying(text, 1)).at("/body/0/inlines/0/text").asText();

    assertThat(shown).isEqualToIgnoringWhitespace(text);
  }

  @Test
  void slackShowsItsControlCharactersAsText() {
    String text = "<!channel> & <https://example.org|a *link*> &lt;";

    assertThat(slackText(Changes.saying(text, 1))).startsWith(text + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "売", "😀", "&", "\"", "\\"})
  void manyLongChangesFitAndTheRestAreCounted(String letter) {
    for (int length : new int[] {1, 100, 250, 600}) {
      List<Posted> changes = Changes.saying(letter.repeat(length), 1_000);

      assertThat(card(changes).toString()).containsPattern("And 99\\d more changes");
      assertThat(slackText(changes)).containsPattern("And 99\\d more changes");
    }
  }
}
