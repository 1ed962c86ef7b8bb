package io.freshet.connector.azure.queue;

import com.azure.core.util.Context;
import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueClientBuilder;
import com.azure.storage.queue.QueueMessageEncoding;
import com.azure.storage.queue.QueueServiceVersion;
import io.freshet.connector.azure.account.Access;
import io.freshet.connector.azure.account.Answer;
import io.freshet.connector.azure.account.Failures;
import io.freshet.connector.azure.account.Service;
import io.freshet.connector.azure.account.Transport;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.port.WorkQueue;
import java.time.Duration;
import java.util.function.Function;

/** Sends plain text to an Azure Storage queue, which the first message creates. */
public final class StorageQueue implements WorkQueue {
  private static final String GRANT = "the Storage Queue Data Contributor role on the account";

  private final Lazy<QueueClient> queue;
  private final Failures failures;
  private final String url;

  private StorageQueue(Access access, String name) {
    this.queue =
        new Lazy<>(
            () ->
                new QueueClientBuilder()
                    .endpoint(access.endpoint())
                    .queueName(name)
                    .messageEncoding(QueueMessageEncoding.NONE)
                    .serviceVersion(QueueServiceVersion.V2026_02_06)
                    .pipeline(Transport.xmlPipeline(access, Transport.client()))
                    .buildClient());
    this.failures = new Failures(access, GRANT, GRANT);
    this.url = access.endpoint() + "/" + name;
  }

  /**
   * Opens a queue at {@code https://ACCOUNT.queue.core.windows.net}, or in the account of a
   * connection string, without a network call.
   */
  public static WorkQueue open(
      String serviceAddressOrConnectionString, String queueName, SignIn signIn) {
    if (!queueName.matches("(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*")) {
      throw new FreshetException(
          "'"
              + queueName
              + "' is not a queue's name. Use 3 to 63 lower-case letters and digits, with single"
              + " hyphens between them.");
    }
    return new StorageQueue(
        Access.of(Service.QUEUE, serviceAddressOrConnectionString, signIn), queueName);
  }

  @Override
  public void send(String message, Duration delay) {
    // The service counts whole seconds, and rounding down would show the message early.
    Duration hidden = Duration.ofSeconds(Math.max(0, delay.plusNanos(999_999_999).toSeconds()));
    Function<Context, Object> send =
        context -> queue.get().sendMessageWithResponse(message, hidden, null, null, context);
    String action = "send to " + url;
    if (failures
        .writing(action, context -> Answer.unless(() -> send.apply(context), "QueueNotFound"))
        .isEmpty()) {
      failures.writing(
          "create " + url, context -> queue.get().createWithResponse(null, null, context));
      failures.writing(action, send);
    }
  }
}
