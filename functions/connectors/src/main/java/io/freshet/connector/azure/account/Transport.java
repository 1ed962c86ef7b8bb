package io.freshet.connector.azure.account;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.AddDatePolicy;
import com.azure.core.http.policy.ExponentialBackoffOptions;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.RequestIdPolicy;
import com.azure.core.http.policy.RequestRetryCondition;
import com.azure.core.http.policy.RetryOptions;
import com.azure.core.http.policy.RetryPolicy;
import com.azure.core.http.policy.UserAgentPolicy;
import java.io.IOException;
import java.net.http.HttpClient.Redirect;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/**
 * The HTTP pipeline of every storage client. The SDK's defaults can hold a call for many minutes,
 * which is longer than the wait for the next pass, so three tries of 15 seconds are all it gets.
 */
public final class Transport {
  private static final int RETRIES = 2;
  private static final Duration FIRST_DELAY = Duration.ofMillis(250);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(15);
  private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

  private Transport() {}

  /** Returns the client that the whole process shares, and with it one connection pool. */
  public static HttpClient client() {
    return Shared.CLIENT;
  }

  /** For the Blob and Queue clients. */
  public static HttpPipeline xmlPipeline(Access access, HttpClient client) {
    return pipeline(access, client);
  }

  /** For the Data Lake and Table clients. */
  public static HttpPipeline jsonPipeline(Access access, HttpClient client) {
    return pipeline(access, client, new ForeignErrors());
  }

  private static HttpPipeline pipeline(
      Access access, HttpClient client, HttpPipelinePolicy... outermost) {
    RetryOptions retries =
        new RetryOptions(
                new ExponentialBackoffOptions().setMaxRetries(RETRIES).setBaseDelay(FIRST_DELAY))
            .setShouldRetryCondition(Transport::isWorthRetrying);
    return new HttpPipelineBuilder()
        .httpClient(client)
        .policies(outermost)
        .policies(
            new UserAgentPolicy("freshet"),
            new RequestIdPolicy(),
            new RetryPolicy(retries),
            new AddDatePolicy(),
            access.signer(),
            Tries.counter())
        .build();
  }

  static boolean isPassing(int status) {
    return PASSING.contains(status);
  }

  private static boolean isWorthRetrying(RequestRetryCondition condition) {
    HttpResponse response = condition.getResponse();
    if (response == null) {
      return condition.getThrowable() instanceof IOException
          || condition.getThrowable() instanceof TimeoutException;
    }
    // The SDK sleeps for as long as it is told to. More than 5 seconds is left to the next pass.
    String wait = response.getHeaderValue(HttpHeaderName.RETRY_AFTER);
    return isPassing(response.getStatusCode()) && (wait == null || wait.matches("[0-5]"));
  }

  private static final class Shared {
    /** Follows no redirect, so a token or a SAS reaches only the host that it is for. */
    static final HttpClient CLIENT =
        new JdkHttpClientBuilder(
                java.net.http.HttpClient.newBuilder().followRedirects(Redirect.NEVER))
            .connectionTimeout(CONNECT_TIMEOUT)
            .writeTimeout(SILENCE_TIMEOUT)
            .responseTimeout(SILENCE_TIMEOUT)
            .readTimeout(SILENCE_TIMEOUT)
            .build();

    private Shared() {}
  }
}
