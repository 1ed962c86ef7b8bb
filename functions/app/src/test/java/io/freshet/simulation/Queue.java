package io.freshet.simulation;

import io.freshet.core.Freshet;
import io.freshet.core.port.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A Storage queue with the Functions host's retries, which can also lose, repeat and delay. */
final class Queue implements WorkQueue {
  private static final int TRIES = 10;
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
  private static final Duration AFTER_KILL = Duration.ofMinutes(10);

  private final World world;
  private final Cluster cluster;
  private final String name;
  private final BiConsumer<String, Freshet> worker;

  /** When each message that is not done with was meant to appear. A short delay is left out. */
  private final List<Instant> open = new ArrayList<>();

  Queue(World world, Cluster cluster, String name, BiConsumer<String, Freshet> worker) {
    this.world = world;
    this.cluster = cluster;
    this.name = name;
    this.worker = worker;
  }

  @Override
  public void send(String message, Duration delay) {
    Dice dice = world.dice;
    if (dice.chance(world.weather.losses())) {
      lose();
      return;
    }
    int copies = dice.chance(world.weather.disorder()) ? 2 : 1;
    for (int copy = 0; copy < copies; copy++) {
      boolean late = dice.chance(world.weather.disorder());
      Instant due = delay.compareTo(AFTER_FAILURE) > 0 ? world.now().plus(delay) : world.now();
      open.add(due);
      Duration lateness = dice.upTo(late ? Duration.ofMinutes(3) : Duration.ofMillis(100));
      world.scheduler.after(delay.plus(lateness), () -> deliver(message, due, 1));
    }
  }

  private void lose() {
    world.trace.count("messages lost");
    world.trace.note("fault", () -> "a message to " + name + " is lost");
    cluster.lostWork = true;
  }

  /** Whether a message whose time has come is still to be handled. */
  boolean isBusy() {
    return open.stream().anyMatch(due -> !due.isAfter(world.now()));
  }

  private void deliver(String message, Instant due, int attempt) {
    if (message.contains("freshetBatch")) {
      world.trace.count("batches of a pass");
    } else if (message.contains("freshetPassRest")) {
      world.trace.count("passes resumed");
    }
    cluster.invoke(
        name,
        () -> message.replaceAll(".*/blobs/sales/([^\"]*).*", "$1"),
        freshet -> worker.accept(message, freshet),
        ending -> {
          if (ending != Cluster.Ending.DONE && attempt < TRIES) {
            world.scheduler.after(
                ending == Cluster.Ending.KILLED ? AFTER_KILL : AFTER_FAILURE,
                () -> deliver(message, due, attempt + 1));
            return;
          }
          open.remove(due);
          if (ending != Cluster.Ending.DONE) {
            lose();
          }
        });
  }
}
