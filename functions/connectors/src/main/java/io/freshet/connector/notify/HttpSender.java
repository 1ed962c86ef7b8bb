package io.freshet.connector.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.ReceiverConfig;
import io.freshet.core.port.Sender;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.adapter.JdkFlowAdapter;

/** Posts one message. It follows no redirect, so nothing goes to an address outside the config. */
public final class HttpSender implements Sender {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Set<Integer> REJECTIONS = Set.of(400, 413, 415, 422);
  private static final int BUFFERS_READ = 8;

  /** The code with which Power Automate, and so a Teams workflow, refuses every message. */
  private static final String FLOW_IS_OFF = "WorkflowTriggerIsNotEnabled";

  /** Holds the client, which is made on first use because most commands send nothing. */
  private static final class LazyClient {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
  }

  @Override
  public Optional<Failure> send(
      ReceiverConfig receiver, List<Posted> changes, @Nullable String publicUrl, Instant now) {
    String id = changes.get(changes.size() - 1).id();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(receiver.url().reveal()))
            .timeout(TIMEOUT)
            .header("webhook-id", id)
            .header("Content-Type", "application/json");
    String body =
        switch (receiver.type()) {
          case TEAMS -> ChatMessages.teams(changes, id, publicUrl).toString();
          case SLACK -> ChatMessages.slack(changes, id, publicUrl).toString();
          case WEBHOOK ->
              SignedEvents.sign(request, changes.get(0), requireNonNull(receiver.secret()), now);
        };
    try {
      HttpResponse<Flow.Publisher<List<ByteBuffer>>> response =
          post(request.POST(HttpRequest.BodyPublishers.ofString(body)).build());
      // The answer's own words are never passed on, because they could repeat the address.
      boolean flowIsOff = start(response.body()).contains(FLOW_IS_OFF);
      int status = response.statusCode();
      if (status / 100 == 2) {
        return Optional.empty();
      }
      if (flowIsOff) {
        // This comes as a 400, but the message is sound and must wait until the flow is back.
        return retryable(
            "Its flow is turned off, suspended or deleted. Turn the flow on, or give the url of a"
                + " new one.");
      }
      Duration wait =
          response
              .headers()
              .firstValue("Retry-After")
              .map(value -> Times.retryAfter(value, now))
              .orElse(Duration.ZERO);
      String fix = status < 500 && status != 429 ? " Check its url and type." : "";
      return Optional.of(
          new Failure("It answered " + status + "." + fix, REJECTIONS.contains(status), wait));
    } catch (IOException e) {
      return retryable(
          "It could not be reached (" + e.getClass().getSimpleName() + "). Check its url.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return retryable("Freshet was stopping.");
    }
  }

  /** A receiver may close a kept connection just as it is used again, so that gets a second try. */
  private static HttpResponse<Flow.Publisher<List<ByteBuffer>>> post(HttpRequest request)
      throws IOException, InterruptedException {
    try {
      return LazyClient.CLIENT.send(request, HttpResponse.BodyHandlers.ofPublisher());
    } catch (HttpTimeoutException | ConnectException e) {
      throw e;
    } catch (IOException e) {
      return LazyClient.CLIENT.send(request, HttpResponse.BodyHandlers.ofPublisher());
    }
  }

  private static Optional<Failure> retryable(String cause) {
    return Optional.of(new Failure(cause, false, Duration.ZERO));
  }

  /** Only the start of a body is read, because it could be endless or never come. */
  private static String start(Flow.Publisher<List<ByteBuffer>> body) {
    return JdkFlowAdapter.flowPublisherToFlux(body)
        .flatMapIterable(buffers -> buffers)
        .take(BUFFERS_READ)
        .take(TIMEOUT)
        .map(UTF_8::decode)
        .collect(Collectors.joining())
        .onErrorReturn("")
        .toFuture()
        .join();
  }
}
