package io.freshet.simulation;

import io.freshet.testkit.TestEvents;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Those who drop files into the lake, and the truth about what they have dropped. */
final class Suppliers {
  final List<Delivery> deliveries = new ArrayList<>();

  private final World world;
  private final Dice dice;
  private final Consumer<String> events;
  private int filesMade;
  private int uploading;

  Suppliers(World world, Consumer<String> events) {
    this.world = world;
    this.events = events;
    dice = world.dice;
  }

  boolean isBusy() {
    return uploading > 0;
  }

  /** Drops a whole file in one step. */
  void deliver(Drop drop, LocalDate date) {
    write(drop, date, drop.path(date, ++filesMade), 10);
  }

  /** Does something that brings a date's file, takes one away, or only looks as if it did. */
  void touch(Drop drop, LocalDate date) {
    String path = drop.path(date, ++filesMade);
    switch (dice.between(0, 9)) {
      case 0 -> write(drop, date, path, 0);
      case 1 -> {
        world.trace.count("files under a temporary name");
        store(path + ".tmp", 10);
      }
      case 2 -> deliver(drop, date.plusDays(dice.oneOf(-1, 1, 1)));
      case 3, 4 -> upload(drop, date, path, dice.between(2, 6));
      case 5 -> removeAll(drop);
      case 6, 7 -> {
        write(drop, date, path, 10);
        world.scheduler.after(dice.upTo(Duration.ofMinutes(2)), () -> remove(path));
      }
      default -> write(drop, date, path, 10);
    }
  }

  /** The file grows under its final name, with pauses too short for it to pass for whole. */
  private void upload(Drop drop, LocalDate date, String path, int parts) {
    world.trace.count("files that grow");
    Duration pause = Duration.ofMillis(dice.between(500, 4_000));
    for (int part = 1; part <= parts; part++) {
      int size = part;
      uploading++;
      world.scheduler.after(
          pause.multipliedBy(part - 1),
          () -> {
            uploading--;
            write(drop, date, path, size);
          });
    }
  }

  private void write(Drop drop, LocalDate date, String path, int size) {
    end(path);
    if (size > 0) {
      deliveries.add(new Delivery(drop, path, date, world.now()));
    }
    world.trace.count(size > 0 ? "files written" : "files left empty");
    store(path, size);
  }

  private void store(String path, int size) {
    world.lake.write(path, new byte[size]);
    world.trace.note("supplier", () -> "writes " + size + " bytes to " + path);
    events.accept(TestEvents.adls("BlobCreated", "FlushWithClose", path).toString());
  }

  private void removeAll(Drop drop) {
    deliveries.stream().filter(file -> file.drop == drop).forEach(file -> remove(file.path));
  }

  /** No event tells of it, since a subscription need not include deleted files. */
  private void remove(String path) {
    if (world.lake.stat(path).isPresent()) {
      end(path);
      world.lake.delete(path);
      world.trace.count("files removed");
      world.trace.note("supplier", () -> "removes " + path);
    }
  }

  private void end(String path) {
    deliveries.stream()
        .filter(file -> file.path.equals(path))
        .forEach(file -> file.until = Span.min(file.until, world.now()));
  }
}
