package io.freshet.functions;

import static io.freshet.testkit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.testkit.Waiting;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Worker processes of one app. It kills them inside invocations, and starts others instead. */
final class WorkerFleet implements AutoCloseable {
  static final String READ_KEY = "read";

  private record Call(FunctionsHost host, String function) {}

  private final DeployedZip zip;
  private final Map<String, String> settings;
  private final int size;
  private final Random random;
  private final ExecutorService background = Executors.newCachedThreadPool();
  private final List<FunctionsHost> all = new CopyOnWriteArrayList<>();
  private final List<FunctionsHost> ready = new CopyOnWriteArrayList<>();
  private final Set<FunctionsHost> killed = ConcurrentHashMap.newKeySet();
  private final Map<CompletableFuture<?>, Call> running = new ConcurrentHashMap<>();
  private final Map<String, Long> lastNanos = new ConcurrentHashMap<>();
  private final Map<String, Integer> cutShort = new ConcurrentHashMap<>();
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private volatile String target;

  WorkerFleet(DeployedZip zip, Map<String, String> settings, int size, Random random) {
    this.zip = zip;
    this.settings = settings;
    this.size = size;
    this.random = random;
    start(size);
  }

  /** A worker gets work only once it has answered, so that no kill is spent on a cold start. */
  private void start(int count) {
    for (int i = 0; i < count; i++) {
      background.execute(
          () -> {
            try {
              FunctionsHost host = new FunctionsHost(zip, settings);
              all.add(host);
              host.get("health", READ_KEY);
              ready.add(host);
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            } catch (Exception | AssertionError e) {
              faults.add("A worker did not start: " + e);
            }
          });
    }
  }

  /** Waits until so many are ready, and returns those that are. */
  List<FunctionsHost> ready(int least) {
    while (true) {
      List<FunctionsHost> now = List.copyOf(ready);
      if (now.size() >= least) {
        return now;
      }
      eventually(
          () -> {
            requireNoFault();
            if (background.isShutdown()) {
              throw new IllegalStateException("The fleet is closed.");
            }
            assertThat(ready).hasSizeGreaterThanOrEqualTo(least);
          });
    }
  }

  FunctionsHost any() {
    List<FunctionsHost> hosts = ready(1);
    return hosts.get(random.nextInt(hosts.size()));
  }

  /** Asks any worker, and another if that one is killed first. */
  JsonNode get(String route) {
    while (true) {
      FunctionsHost host = any();
      try {
        return get(host, route);
      } catch (AssertionError e) {
        if (!killed.contains(host)) {
          throw e;
        }
      }
    }
  }

  static JsonNode get(FunctionsHost host, String route) {
    try {
      return host.json(route, READ_KEY);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** Starts a function. The result is whether it returned, and false if it threw or was killed. */
  CompletableFuture<Boolean> invoke(FunctionsHost host, String function, String input) {
    CompletableFuture<Boolean> returned = new CompletableFuture<>();
    running.put(returned, new Call(host, function));
    long began = System.nanoTime();
    FunctionsHost.Invocation invocation = host.begin(function, input);
    if (function.equals(target)) {
      invocation.begun().thenRunAsync(() -> aim(host, function, invocation), background);
    }
    invocation
        .result()
        .whenComplete(
            (thrown, end) -> {
              if (end == null) {
                lastNanos.put(function, System.nanoTime() - began);
                // Storage may be busy or slow. Anything else that is thrown is a bug.
                if (thrown != null && !thrown.toString().contains("StorageException")) {
                  faults.add(function + " failed: " + thrown);
                }
              } else if (!killed.contains(host)) {
                faults.add("A worker died by itself in " + function);
              } else if (invocation.begun().isDone()) {
                cutShort.merge(function, 1, Integer::sum);
              }
              running.remove(returned);
              returned.complete(end == null && thrown == null);
            });
    return returned;
  }

  /** Has one worker killed while it runs this function, as soon as one does. */
  void killDuring(String function) {
    target = function;
  }

  boolean isKillPending() {
    return target != null;
  }

  /** The last call's duration is the best guess at this one's, so the kill falls anywhere in it. */
  private void aim(FunctionsHost host, String function, FunctionsHost.Invocation invocation) {
    LockSupport.parkNanos((long) (random.nextDouble() * lastNanos.getOrDefault(function, 0L)));
    synchronized (this) {
      if (function.equals(target) && !invocation.result().isDone() && kill(host)) {
        start(1);
        // The function may have returned in the last instant, and then another kill is needed.
        if (invocation.result().handle((thrown, end) -> end != null).join()) {
          target = null;
        }
      }
    }
  }

  /** Kills and replaces every worker that is in one of these now. Returns whether any was. */
  synchronized boolean killThoseIn(Set<String> functions) {
    int before = kills();
    List<Call> calls = List.copyOf(running.values());
    calls.stream()
        .filter(call -> functions.contains(call.function()))
        .map(Call::host)
        .forEach(this::kill);
    start(kills() - before);
    return kills() > before;
  }

  private boolean kill(FunctionsHost host) {
    if (!killed.add(host)) {
      return false;
    }
    ready.remove(host);
    host.close();
    return true;
  }

  /** Kills every worker, and starts new ones only after {@code meanwhile} has run. */
  synchronized void whileAllAreDead(Runnable meanwhile) {
    ready(size).forEach(this::kill);
    meanwhile.run();
    start(size);
  }

  /** Waits for the end of the invocations that are running now. */
  void awaitRunning() {
    CompletableFuture.allOf(running.keySet().toArray(CompletableFuture<?>[]::new))
        .orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** Repeats a part of the host's work, such as its timer, until the fleet is closed. */
  void repeat(Step step) {
    background.execute(
        () -> {
          try {
            while (!background.isShutdown()) {
              Thread.sleep(step.run());
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          } catch (Exception | AssertionError e) {
            if (!background.isShutdown()) {
              faults.add("The host failed: " + e);
            }
          }
        });
  }

  interface Step {
    /** Returns how many milliseconds to pause. */
    long run() throws Exception;
  }

  /** Throws no assertion error, which a wait would take for "not yet". */
  void requireNoFault() {
    if (!faults.isEmpty()) {
      throw new IllegalStateException(String.join("\n", faults));
    }
  }

  int kills() {
    return killed.size();
  }

  /** By function, the invocations that a worker had begun and was killed in. */
  Map<String, Integer> cutShort() {
    return new TreeMap<>(cutShort);
  }

  String logs() throws IOException {
    StringBuilder logs = new StringBuilder();
    for (FunctionsHost host : all) {
      logs.append(host.log());
    }
    return logs.toString();
  }

  @Override
  public void close() throws InterruptedException {
    background.shutdownNow();
    all.forEach(this::kill);
    background.awaitTermination(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    // One that was being started may have joined since.
    all.forEach(this::kill);
  }
}
