package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Calls a local server's API over HTTP. */
final class LoopbackClient implements ApiClient {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url;

  LoopbackClient(String url) {
    this.url = url;
  }

  @Override
  public String get(String route) throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(URI.create(route.startsWith(url) ? route : url + "/" + route)));
  }

  /** Posts one storage event, which must be accepted. */
  void announce(String event) throws IOException, InterruptedException {
    String answer =
        send(
            HttpRequest.newBuilder(URI.create(url + "/events"))
                .POST(HttpRequest.BodyPublishers.ofString(event)));
    assertThat(Json.parse("The answer", answer).path("accepted").asInt()).isEqualTo(1);
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response::body).isEqualTo(200);
    return response.body();
  }
}
