package io.freshet.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import java.net.URLDecoder;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One method on one path below {@code /api/v1}.
 *
 * @param pattern the path, with {@code {name}} for any one segment
 * @param role the role that it needs, or null if it is public or its handler checks access
 * @param parameters the query parameters that it takes
 */
record Route(
    String method,
    String pattern,
    ApiKeys.@Nullable Role role,
    List<String> parameters,
    Function<Request, Response> handler) {
  static final String PREFIX = "/api/v1";

  /** The decoded segments below the prefix, or none for a path outside it. */
  static List<String> segments(Request request) {
    if (!request.path().startsWith(PREFIX + "/")) {
      return List.of();
    }
    try {
      return Stream.of(request.path().substring(PREFIX.length() + 1).split("/"))
          .map(part -> URLDecoder.decode(part.replace("+", "%2B"), UTF_8))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new FreshetException("The path is not validly percent-encoded.", e);
    }
  }

  boolean matches(List<String> segments) {
    List<String> parts = List.of(pattern.split("/", -1));
    return parts.size() == segments.size()
        && IntStream.range(0, parts.size())
            .allMatch(i -> parts.get(i).equals("{name}") || parts.get(i).equals(segments.get(i)));
  }

  /**
   * Refuses a parameter that resembles a known one, because ignoring a mistyped filter would answer
   * another question. Other unknown parameters are ignored.
   */
  void refuseMistypedParameters(Request request) {
    for (String name : request.query().keySet()) {
      String suggestion =
          parameters.contains(name) || name.length() < 3 || name.equals("code")
              ? ""
              : Words.suggestion(name, parameters);
      if (!suggestion.isEmpty()) {
        throw new FreshetException(
            "There is no parameter " + Words.quote(name) + " here." + suggestion);
      }
    }
  }
}
