package io.freshet.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.queue.QueueClient;
import com.azure.storage.queue.QueueClientBuilder;
import com.azure.storage.queue.models.QueueMessageItem;
import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.azure.functions.ExecutionContext;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.Json;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;

/**
 * A stand-in for the Functions host. It starts a {@link JavaWorker} with the app's settings and no
 * other variable, so with no {@code LANG}, and hands it each trigger in the host's form.
 *
 * <p>The system property {@code worker.java.home} chooses another Java for the worker.
 */
final class FunctionsHost implements AutoCloseable {
  static final String TIMER = "{\"Schedule\":{\"AdjustForDST\":true},\"IsPastDue\":false}";

  /** A call under way. Its result fails if the worker ends first. */
  record Invocation(CompletableFuture<Void> begun, CompletableFuture<Object> result) {}

  final Set<String> called = new ConcurrentSkipListSet<>();

  private final DeployedZip zip;
  private final Map<String, String> settings;
  private final Path log;
  private final Process worker;
  private final ObjectOutputStream toWorker;
  private final ObjectInputStream fromWorker;
  private final Map<Long, Invocation> invocations = new ConcurrentHashMap<>();
  private long lastId;
  private boolean ended;

  FunctionsHost(DeployedZip zip, Map<String, String> settings) throws Exception {
    this.zip = zip;
    this.settings = settings;
    String java = System.getProperty("worker.java.home", System.getProperty("java.home"));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(java, "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                home(JavaWorker.class) + File.pathSeparator + home(ExecutionContext.class),
                JavaWorker.class.getName()));
    zip.jars.forEach(jar -> command.add(jar.toString()));
    log = Files.createTempFile(zip.root, "worker", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder.environment().clear();
    builder.environment().putAll(settings);
    builder.environment().put("AzureWebJobsScriptRoot", zip.root.toString());
    worker = builder.start();
    toWorker = new ObjectOutputStream(worker.getOutputStream());
    fromWorker = new ObjectInputStream(worker.getInputStream());
    Thread reader = new Thread(this::readAnswers, "worker-answers");
    reader.setDaemon(true);
    reader.start();
  }

  private static Path home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  void timer() throws Exception {
    run("SnapshotFreshness", TIMER);
  }

  void eventGrid(String event) throws Exception {
    run("TrackCommitsFromEventGrid", event);
  }

  /** The host leaves out a message that is empty. */
  void eventHubs(String... messages) throws Exception {
    List<String> batch = new ArrayList<>(List.of(messages));
    batch.removeIf(String::isEmpty);
    run("TrackCommitsFromEventHubs", batch);
  }

  QueueClient queueOf(String function) {
    return queueOf(zip, settings, function);
  }

  static QueueClient queueOf(DeployedZip zip, Map<String, String> settings, String function) {
    QueueClient queue =
        new QueueClientBuilder()
            .connectionString(settings.get(zip.trigger(function).path("connection").asText()))
            .queueName(zip.trigger(function).path("queueName").asText())
            .buildClient();
    queue.createIfNotExists();
    return queue;
  }

  /** Hands a function the messages in its queue, undecoded. */
  void deliverTo(String function) throws Exception {
    QueueClient queue = queueOf(function);
    for (QueueMessageItem message : queue.receiveMessages(32)) {
      run(function, message.getBody().toString());
      queue.deleteMessage(message.getMessageId(), message.getPopReceipt());
    }
  }

  Response get(String route, String key) throws Exception {
    return http("GET", route, Map.of("X-Api-Key", key), "");
  }

  JsonNode json(String route, String key) throws Exception {
    Response response = get(route, key);
    assertThat(response.status()).as(response.body()).isEqualTo(200);
    return Json.parse(route, response.body());
  }

  /** Takes the route and query as they are on the wire. The body is sent as UTF-8. */
  Response http(String method, String route, Map<String, String> sent, String body)
      throws Exception {
    Map<String, String> headers = new HashMap<>(Map.of("host", "freshet.example"));
    sent.forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    Object passed = null;
    // The host passes a body on only if its length was announced.
    if (!body.isEmpty() && !headers.containsKey("transfer-encoding")) {
      byte[] bytes = body.getBytes(UTF_8);
      headers.put("content-length", Integer.toString(bytes.length));
      String type = headers.getOrDefault("content-type", "");
      passed = type.matches("application/octet-stream.*|multipart/.*") ? bytes : body;
    }
    // TLS ends in front of the host.
    String url = "http://freshet.example/api/v1/" + route;
    return call("Api", new JavaWorker.Http(method, url, headers, query(route), passed))
            instanceof JavaWorker.Answer answer
        ? new Response(answer.status(), answer.headers(), answer.body())
        : new Response(500, Map.of(), "");
  }

  private static Map<String, String> query(String route) {
    Map<String, String> query = new HashMap<>();
    for (String pair : route.replaceFirst("[^?]*\\??", "").split("&")) {
      // A percent sign that starts no escape stands for itself.
      String[] parts = pair.replaceAll("%(?!\\p{XDigit}{2})", "%25").split("=", 2);
      if (parts.length == 2 && !parts[1].isEmpty()) {
        query.merge(
            URLDecoder.decode(parts[0], UTF_8),
            URLDecoder.decode(parts[1], UTF_8),
            (first, second) -> first + "," + second);
      }
    }
    return query;
  }

  List<String> loadedPackages() throws Exception {
    return ((List<?>) await(ask(JavaWorker.PACKAGES))).stream().map(String.class::cast).toList();
  }

  /** What the app has logged so far. */
  String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  private void run(String function, Object input) throws Exception {
    assertThat(call(function, input)).as("what %s threw", function).isNull();
  }

  private Object call(String function, Object input) throws Exception {
    return await(begin(function, input));
  }

  /** Starts a function without waiting for it. Like Microsoft's, the worker runs many at once. */
  Invocation begin(String function, Object input) {
    called.add(function);
    JsonNode declared = zip.functions.get(function);
    assertThat(zip.root.resolve(function).resolve(declared.path("scriptFile").asText()))
        .isRegularFile();
    return ask(new JavaWorker.Call(function, declared.path("entryPoint").asText(), input));
  }

  private Object await(Invocation invocation) throws Exception {
    try {
      return invocation.result().get();
    } catch (ExecutionException e) {
      throw new AssertionError("The worker has ended. It logged:\n" + log(), e);
    }
  }

  private synchronized Invocation ask(Object question) {
    Invocation invocation = new Invocation(new CompletableFuture<>(), new CompletableFuture<>());
    invocations.put(++lastId, invocation);
    try {
      if (ended) {
        throw new EOFException();
      }
      toWorker.writeObject(new JavaWorker.Asked(lastId, question));
      toWorker.reset();
      toWorker.flush();
    } catch (IOException e) {
      invocation.result().completeExceptionally(e);
    }
    return invocation;
  }

  private void readAnswers() {
    try (fromWorker) {
      while (true) {
        Object message = fromWorker.readObject();
        if (message instanceof JavaWorker.Begun begun) {
          invocations.get(begun.id()).begun().complete(null);
        } else if (message instanceof JavaWorker.Done done) {
          invocations.remove(done.id()).result().complete(done.answer());
        }
      }
    } catch (IOException | ClassNotFoundException e) {
      synchronized (this) {
        ended = true;
      }
      invocations.values().forEach(invocation -> invocation.result().completeExceptionally(e));
    }
  }

  /** {@code kill -9}. */
  @Override
  public void close() {
    // Unlike the process's own method, this leaves the answers that it has sent to be read.
    worker.toHandle().destroyForcibly();
    worker.onExit().join();
  }
}
