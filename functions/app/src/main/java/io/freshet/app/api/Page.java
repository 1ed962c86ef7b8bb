package io.freshet.app.api;

import io.freshet.core.model.common.Fields;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Part of a long list. A link names the last item seen, so that changes between requests neither
 * skip nor repeat the others.
 */
record Page<T>(List<T> items, @Nullable String nextLink) {
  private static final int DEFAULT_LIMIT = 1_000;
  private static final int MAX_LIMIT = 10_000;

  static int limit(Request request) {
    return (int) Math.min(request.number("limit", 1).orElse((long) DEFAULT_LIMIT), MAX_LIMIT);
  }

  /** Pages a whole list that is sorted by the key. */
  static <T> Page<T> of(Request request, Collection<T> sorted, Function<T, String> key) {
    return of(request, sorted.stream(), key);
  }

  static <T> Page<T> of(Request request, Stream<T> sorted, Function<T, String> key) {
    String after = request.param("after").orElse(null);
    List<T> rest =
        sorted
            .filter(item -> after == null || key.apply(item).compareTo(after) > 0)
            .limit(limit(request) + 1L)
            .toList();
    return cut(request, rest, "after", key);
  }

  /** Pages items of which one more than the limit was fetched, to learn whether more follow. */
  static <T> Page<T> cut(
      Request request, List<T> fetched, String parameter, Function<T, String> value) {
    int limit = limit(request);
    return fetched.size() <= limit
        ? new Page<>(fetched, null)
        : new Page<>(
            fetched.subList(0, limit),
            request.link(Map.of(parameter, value.apply(fetched.get(limit - 1)))));
  }

  Response respond(Function<List<T>, Fields> body) {
    return Response.json(200, body.apply(items).text("nextLink", nextLink));
  }
}
