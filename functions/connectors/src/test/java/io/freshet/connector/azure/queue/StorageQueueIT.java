package io.freshet.connector.azure.queue;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueClientBuilder;
import com.azure.storage.queue.QueueServiceVersion;
import com.azure.storage.queue.models.QueueMessageItem;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.WorkQueue;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import io.freshet.testkit.WorkQueueContract;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StorageQueueIT extends WorkQueueContract {
  private final AzuriteAccount account = Azurite.shared().newAccount();

  @Override
  protected WorkQueue newQueue() {
    return StorageQueue.open(account.connectionString(), "freshet-work", SignIn.of(Map.of()));
  }

  @Override
  protected List<String> receive() {
    QueueClient queue =
        new QueueClientBuilder()
            .connectionString(account.connectionString())
            .queueName("freshet-work")
            .serviceVersion(QueueServiceVersion.V2026_02_06)
            .buildClient();
    List<QueueMessageItem> messages = queue.receiveMessages(32).stream().toList();
    messages.forEach(
        message -> queue.deleteMessage(message.getMessageId(), message.getPopReceipt()));
    return messages.stream().map(message -> message.getBody().toString()).toList();
  }

  @Test
  void aMessageOverTheServicesLimitIsRefused() {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> newQueue().send("x".repeat(70_000), Duration.ZERO))
        .matches(StorageException::isRefusal)
        .withMessageContaining("larger than the service takes");
  }
}
