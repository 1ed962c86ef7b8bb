package io.freshet.simulated;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The answers of a platform's JSON API. {@link SimulatedServer} serves them. */
public abstract class SimulatedService {
  private static final int PAGE = 2;

  /** A request. Its path and query are decoded, and its body is an object even if none came. */
  public record Call(
      String method, String path, Map<String, String> query, JsonNode body, String authorization) {}

  public record Answer(int status, Map<String, String> headers, String body) {
    public static Answer ok(Object body) {
      return new Answer(200, Map.of(), body.toString());
    }
  }

  public abstract Answer answer(Call call);

  /** An error in this service's own form. */
  protected abstract Fields error(String code);

  public final Answer failure(int status, String code) {
    return new Answer(status, Map.of(), error(code).toString());
  }

  /**
   * One page of a list. Pages are short, and the first is empty, so that a client must follow them
   * all.
   */
  protected static Fields page(
      List<Fields> items,
      String field,
      @Nullable String token,
      BiConsumer<Fields, String> addToken) {
    int from = token == null ? 0 : Integer.parseInt(token.replace("=", ""));
    int until = token == null ? 0 : Math.min(items.size(), from + PAGE);
    Fields page =
        new Fields()
            .objects(field, items.subList(from, until), item -> item)
            .text("fieldThatIsNew", "ignored");
    if (until < items.size()) {
      addToken.accept(page, until + "=");
    }
    return page;
  }
}
