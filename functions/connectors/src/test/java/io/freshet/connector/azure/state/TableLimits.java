package io.freshet.connector.azure.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;

/**
 * Stops a request that breaks one of Azure's limits that Azurite lacks. Azurite itself limits keys,
 * single properties, and a transaction's rows and bytes. It measures an entity in UTF-8, where
 * Azure stores UTF-16, so it takes twice as much ASCII.
 */
record TableLimits(HttpClient azurite) implements HttpClient {
  private static final Pattern COMPARISON = Pattern.compile(" (eq|ne|gt|ge|lt|le) ");
  private static final Pattern TOP = Pattern.compile("\\$top=(\\d+)");

  @Override
  public Mono<HttpResponse> send(HttpRequest request) {
    return send(request, Context.NONE);
  }

  @Override
  public Mono<HttpResponse> send(HttpRequest request, Context context) {
    return azurite.send(checked(request), context);
  }

  @Override
  public HttpResponse sendSync(HttpRequest request, Context context) {
    return azurite.sendSync(checked(request), context);
  }

  private static HttpRequest checked(HttpRequest request) {
    String query = URLDecoder.decode(Objects.toString(request.getUrl().getQuery(), ""), UTF_8);
    require(COMPARISON.matcher(query).results().count() <= 15, "15 comparisons in a filter");
    require(
        TOP.matcher(query).results().allMatch(top -> Long.parseLong(top.group(1)) <= 1_000),
        "1,000 rows in a page");
    if (request.getBodyAsBinaryData() != null) {
      BinaryData body = request.getBodyAsBinaryData().toReplayableBinaryData();
      request.setBody(body);
      body.toString()
          .lines()
          .filter(line -> line.startsWith("{"))
          .forEach(line -> checkEntity(Json.parse("An entity", line)));
    }
    return request;
  }

  private static void checkEntity(JsonNode entity) {
    // The service adds a Timestamp to what it is sent.
    require(entity.size() + 1 <= 255, "255 properties");
    long bytes =
        entity
            .propertyStream()
            .mapToLong(
                property ->
                    12 + 2L * (property.getKey().length() + property.getValue().asText().length()))
            .sum();
    require(bytes <= 1 << 20, "1 MiB in an entity");
  }

  private static void require(boolean holds, String limit) {
    if (!holds) {
      throw new IllegalArgumentException("Azure takes at most " + limit);
    }
  }
}
