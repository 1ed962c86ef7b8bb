package io.freshet.functions;

import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.models.QueueMessageItem;
import com.azure.storage.queue.models.QueueStorageException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * A stand-in for the host's listener on one Storage queue. It keeps a message hidden while its
 * function runs, and deletes it only if that returns. It never looks into a message.
 */
final class QueueListener {
  /** The host hides a message for ten minutes, which a test cannot wait for. */
  private static final Duration VISIBILITY = Duration.ofSeconds(5);

  private static final int AT_ONCE = 3;
  private static final long IDLE_MILLIS = 300;

  private final QueueClient queue;
  private final String function;
  private final WorkerFleet fleet;
  private final Set<String> failed = ConcurrentHashMap.newKeySet();
  private final Set<String> deleted = ConcurrentHashMap.newKeySet();
  private final AtomicLong mostTries = new AtomicLong();

  QueueListener(QueueClient queue, String function, WorkerFleet fleet) {
    this.queue = queue;
    this.function = function;
    this.fleet = fleet;
    for (int i = 0; i < AT_ONCE; i++) {
      fleet.repeat(() -> deliverOne() ? 0 : IDLE_MILLIS);
    }
  }

  private boolean deliverOne() throws InterruptedException, ExecutionException {
    FunctionsHost host = fleet.any();
    QueueMessageItem message =
        queue.receiveMessages(1, VISIBILITY, null, null).stream().findFirst().orElse(null);
    if (message == null) {
      return false;
    }
    String id = message.getMessageId();
    String text = message.getBody().toString();
    String receipt = message.getPopReceipt();
    mostTries.accumulateAndGet(message.getDequeueCount(), Math::max);
    CompletableFuture<Boolean> returned = fleet.invoke(host, function, text);
    try {
      while (!endsSoon(returned)) {
        receipt = queue.updateMessage(id, receipt, text, VISIBILITY).getPopReceipt();
      }
      if (returned.get()) {
        queue.deleteMessage(id, receipt);
        deleted.add(id);
      } else {
        failed.add(id);
      }
    } catch (QueueStorageException e) {
      // A message whose renewal came late is another receiver's now, as it would be in Azure.
      if (e.getStatusCode() != 400 && e.getStatusCode() != 404) {
        throw e;
      }
    }
    return true;
  }

  private static boolean endsSoon(CompletableFuture<?> call)
      throws InterruptedException, ExecutionException {
    try {
      call.get(VISIBILITY.toMillis() / 3, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  /** The ids of the messages whose function failed or was killed, and that are still queued. */
  Set<String> owed() {
    return failed.stream().filter(id -> !deleted.contains(id)).collect(Collectors.toSet());
  }

  /** How many such messages came again and were then handled. */
  int madeGood() {
    return (int) failed.stream().filter(deleted::contains).count();
  }

  /** The most times that one message was received. */
  long mostTries() {
    return mostTries.get();
  }
}
