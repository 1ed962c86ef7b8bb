package io.freshet.simulation;

import io.freshet.core.model.alert.ChangeType;
import io.freshet.core.model.alert.Cursor;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.config.ReceiverConfig;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.port.Sender;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.Feed;
import io.freshet.simulation.Trace.Promise;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Follows the change feed as a flow does, and is the receivers too. */
final class FeedJudge implements Sender {
  private static final Map<ChangeType, Status> STATUSES =
      Map.of(
          ChangeType.ASSET_FRESH, Status.FRESH,
          ChangeType.ASSET_STALE, Status.STALE,
          ChangeType.ASSET_UNKNOWN, Status.UNKNOWN);

  private final World world;
  private final MarkerJudge markers;
  private final Feed feed;
  private final List<Posted> read = new ArrayList<>();
  private final Map<String, Status> said = new HashMap<>();
  private final Set<String> announced = new HashSet<>();
  private final Map<String, Set<String>> received = new HashMap<>();

  FeedJudge(World world, MarkerJudge markers) {
    this.world = world;
    this.markers = markers;
    feed = new Feed(world.state, new WorkerPool());
  }

  /** Reads on from its cursor, while other workers are in the middle of writing. */
  void poll() {
    Cursor cursor = read.isEmpty() ? Cursor.START : read.get(read.size() - 1).cursor();
    for (Posted posted : feed.after(cursor, Integer.MAX_VALUE)) {
      read.add(posted);
      Entry entry = posted.entry();
      world.trace.count("changes");
      world.trace.note("feed", () -> posted.cursor() + " " + entry.title() + ": " + entry.reason());
      Status status = STATUSES.get(entry.type());
      if (status != null) {
        Status before = Objects.requireNonNullElse(said.put(entry.about(), status), Status.FRESH);
        require(before != status, () -> "It says again: " + entry.title());
      } else if (entry.type() == ChangeType.GATE_READY) {
        Gate gate = gate(entry.about());
        LocalDate date = entry.day().date();
        require(
            markers.hasAppeared(gate.markerPath(date, 1)),
            () -> "With no marker, it says: " + entry.title());
        require(announced.add(gate.markerPath(date, 1)), () -> "It says again: " + entry.title());
      }
    }
  }

  private Gate gate(String name) {
    return world.plan.gates().stream().filter(g -> g.name().equals(name)).findFirst().orElseThrow();
  }

  /** After a clean pass, the feed's last word is how things stand. */
  void requireCurrent(Assessment assessment) {
    poll();
    for (Table table : world.tables.values()) {
      Status status = assessment.verdict(table.id()).status();
      Status last = said.getOrDefault(table.id(), Status.FRESH);
      require(last == status, () -> table.name + " is " + status + ", but was last called " + last);
    }
    for (Gate gate : world.configs.current()) {
      for (LocalDate date : world.configs.surelyDue(gate, world.now(), world.now())) {
        String path = gate.markerPath(date, 1);
        require(
            !markers.isProven(path) || announced.contains(path),
            () -> "It does not tell of " + path);
      }
    }
  }

  private void require(boolean holds, Supplier<String> otherwise) {
    world.trace.require(holds, Promise.FEED_IS_COMPLETE, otherwise);
  }

  @Override
  public Optional<Failure> send(
      ReceiverConfig receiver, List<Posted> changes, String publicUrl, Instant now) {
    Invocation invocation = (Invocation) world.scheduler.current().owner;
    if (invocation.instance.dead) {
      throw new Instance.Killed();
    }
    boolean fails = world.dice.chance(world.weather.refusals());
    // A receiver can act on a message and still fail to answer.
    if (!fails || world.dice.chance(0.3)) {
      Set<String> ids = received.computeIfAbsent(receiver.name(), name -> new LinkedHashSet<>());
      changes.forEach(posted -> ids.add(posted.id()));
      world.trace.count("notifications");
      world.trace.note(
          invocation.name,
          () -> receiver.name() + " gets " + changes.stream().map(Posted::cursor).toList());
    }
    if (world.dice.chance(world.weather.jitter())) {
      world.scheduler.sleep(world.dice.upTo(Duration.ofSeconds(10)));
    }
    return fails ? Optional.of(new Failure("It is down.", false, Duration.ZERO)) : Optional.empty();
  }

  /** The reader has missed nothing that is kept, and each receiver has had its own, in order. */
  void requireDelivered() {
    poll();
    Cursor start = feed.start();
    require(
        read.stream()
            .filter(posted -> posted.cursor().compareTo(start) > 0)
            .toList()
            .equals(feed.after(start, Integer.MAX_VALUE)),
        () -> "Reading it again gives other entries than following it did.");
    requireReceived("hook", posted -> true);
    requireReceived("chat", posted -> posted.entry().day() != null);
  }

  private void requireReceived(String receiver, Predicate<Posted> wants) {
    List<String> expected = read.stream().filter(wants).map(Posted::id).toList();
    List<String> got = List.copyOf(received.getOrDefault(receiver, Set.of()));
    world.trace.require(
        got.equals(expected),
        Promise.ALL_IS_DELIVERED,
        () -> receiver + " got " + got + " of " + expected);
  }
}
