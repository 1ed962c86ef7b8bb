package io.freshet.connector.azure.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.data.tables.TableServiceVersion;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.freshet.connector.azure.account.Answer;
import io.freshet.core.port.StateStore.Range;
import io.freshet.core.port.StateStore.Row;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows through the client's pipeline and not its methods. Building the client is a third of
 * what a new instance would do before its first answer, and it is slow on long pages.
 */
final class Queries {
  private static final int MAX_PAGE = 1_000;
  private static final JsonFactory JSON = new JsonFactory();
  private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");
  private static final HttpHeaderName ODATA = HttpHeaderName.fromString("DataServiceVersion");
  private static final String CONTINUATION = "x-ms-continuation-";

  /** The body is then read within each try, so a connection that breaks in it is tried again. */
  private static final Context WHOLE_BODY = new Context("azure-eagerly-read-response", true);

  private record Answered(HttpHeaders headers, BinaryData body) {}

  private final HttpPipeline pipeline;
  private final String url;

  Queries(HttpPipeline pipeline, String url) {
    this.pipeline = pipeline;
    this.url = url;
  }

  /** Throws the service's answer if there is no such row. */
  Row get(String partition, String key) {
    Answered answer = send("(PartitionKey=" + literal(partition) + ",RowKey=" + literal(key) + ")");
    try (JsonParser json = JSON.createParser(answer.body().toBytes())) {
      json.nextToken();
      return row(json);
    } catch (IOException e) {
      throw unusable();
    }
  }

  List<Row> list(String partition, Range range) {
    String filter = "PartitionKey eq " + literal(partition);
    if (!range.from().isEmpty()) {
      filter += " and RowKey ge " + literal(range.from());
    }
    String until = range.until();
    if (until != null) {
      filter += " and RowKey lt " + literal(until);
    }
    String query = "()?$filter=" + encode(filter) + "&$top=" + Math.min(range.limit(), MAX_PAGE);
    List<Row> rows = new ArrayList<>();
    // "Top" only sizes a page, and a page may be short or empty although more follow.
    for (String next = ""; rows.size() < range.limit(); ) {
      Answered page = send(query + next);
      addRows(page.body().toBytes(), rows);
      next = token(page, "NextPartitionKey") + token(page, "NextRowKey");
      if (next.isEmpty()) {
        break;
      }
    }
    return List.copyOf(rows.subList(0, Math.min(rows.size(), Math.max(0, range.limit()))));
  }

  /** Safe in an address and a filter, because an encoded key holds no quote. */
  private static String literal(String key) {
    return "'" + Keys.encode(key) + "'";
  }

  private static String encode(String value) {
    return URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }

  private static String token(Answered page, String name) {
    String value = page.headers().getValue(HttpHeaderName.fromString(CONTINUATION + name));
    return value == null || value.isEmpty() ? "" : "&" + name + "=" + encode(value);
  }

  private Answered send(String query) {
    HttpRequest request =
        new HttpRequest(HttpMethod.GET, url + query)
            .setHeader(VERSION, TableServiceVersion.getLatest().getVersion())
            .setHeader(ODATA, "3.0")
            .setHeader(HttpHeaderName.ACCEPT, "application/json;odata=minimalmetadata");
    try (HttpResponse response = pipeline.sendSync(request, WHOLE_BODY)) {
      BinaryData body =
          requireNonNullElse(response.getBodyAsBinaryData(), BinaryData.fromBytes(new byte[0]))
              .toReplayableBinaryData();
      if (response.getStatusCode() != 200) {
        throw Answer.failure(response, errorCode(body.toBytes()));
      }
      return new Answered(response.getHeaders(), body);
    }
  }

  private static @Nullable String errorCode(byte[] body) {
    try (JsonParser json = JSON.createParser(body)) {
      while (json.nextToken() != null) {
        if ("code".equals(json.currentName())) {
          return json.nextTextValue();
        }
      }
      return null;
    } catch (IOException e) {
      return null;
    }
  }

  private static void addRows(byte[] page, List<Row> rows) {
    try (JsonParser json = JSON.createParser(page)) {
      json.nextToken();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.START_ARRAY && name.equals("value")) {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            rows.add(row(json));
          }
          return;
        }
        json.skipChildren();
      }
    } catch (IOException e) {
      throw unusable();
    }
    // Another server's page must not read as a partition with no rows.
    throw unusable();
  }

  private static Row row(JsonParser json) throws IOException {
    Map<String, String> properties = new HashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      if (json.nextToken() == JsonToken.VALUE_STRING) {
        properties.put(name, json.getText());
      }
      json.skipChildren();
    }
    return Entities.toRow(properties).orElseThrow(() -> unusable());
  }

  /** The parser's own message would quote the answer. */
  private static IllegalStateException unusable() {
    return new IllegalStateException("Not Table Storage's JSON");
  }
}
