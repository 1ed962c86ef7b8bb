package io.freshet.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request.
 *
 * @param origin the scheme and host that the caller used, for links
 * @param path still percent-encoded
 * @param query decoded, with repeats joined by commas and empty values left out, as in Azure
 * @param headers with names in lower case
 */
public record Request(
    String method,
    String origin,
    String path,
    Map<String, String> query,
    Map<String, String> headers,
    String body) {
  /** The largest body. Event Grid's batches stop at 1 MiB. */
  public static final int MAX_BODY = 8 << 20;

  /** Reads a raw query string as the Functions host does. */
  public static Map<String, String> parseQuery(@Nullable String raw) {
    Map<String, String> query = new LinkedHashMap<>();
    for (String pair : requireNonNullElse(raw, "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2 && !parts[1].isEmpty()) {
        query.merge(
            URLDecoder.decode(parts[0], UTF_8),
            URLDecoder.decode(parts[1], UTF_8),
            (a, b) -> a + "," + b);
      }
    }
    return query;
  }

  Optional<String> param(String name) {
    return Optional.ofNullable(query.get(name));
  }

  Optional<LocalDate> date(String name) {
    return param(name).map(text -> Times.parseDate(name, text));
  }

  Optional<Instant> time(String name) {
    return param(name).map(text -> Times.parse(name, text));
  }

  <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    return param(name).map(text -> Words.constant(name, text, type));
  }

  /** A filter that takes one or more values, with commas. Without it, everything passes. */
  <E extends Enum<E>> Predicate<E> anyOf(String name, Class<E> type) {
    Set<E> wanted =
        param(name)
            .map(
                list ->
                    Stream.of(list.split(",", -1))
                        .map(text -> Words.constant(name, text, type))
                        .collect(Collectors.toSet()))
            .orElse(EnumSet.allOf(type));
    return wanted::contains;
  }

  Optional<Long> number(String name, long min) {
    return param(name)
        .map(
            text -> {
              if (!text.matches("\\d{1,18}") || Long.parseLong(text) < min) {
                throw new FreshetException(
                    "%s is %s. It must be a whole number from %s up."
                        .formatted(name, Words.quote(text), min));
              }
              return Long.parseLong(text);
            });
  }

  /** The asset that {@code id} names. */
  Optional<String> asset(AssetIndex index) {
    return param("id")
        .map(
            typed ->
                index.find(typed).orElseThrow(() -> new HttpProblem(404, index.whyNot(typed))));
  }

  /** This request's address with some parameters set. */
  String link(Map<String, String> changes) {
    Map<String, String> next = new TreeMap<>(query);
    // A Functions key in the query is the caller's secret, and is never sent back.
    next.remove("code");
    next.putAll(changes);
    return origin
        + path
        + "?"
        + next.entrySet().stream()
            .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
            .collect(Collectors.joining("&"));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
