package io.freshet.core.service.alert;

import io.freshet.core.model.alert.Cursor;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.ReceiverConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.port.Sender;
import io.freshet.core.port.StateStore;
import io.freshet.core.store.Feed;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each receiver has a stored place in the feed, so one that is down holds up only itself. */
public final class Outbox {
  private static final Duration LEASE = Duration.ofMinutes(2);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(10);
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
  private static final Duration SKIP_IS_NEWS_FOR = Duration.ofDays(1);
  private static final int TRIES_IF_REJECTED = 5;
  private static final int READ_AHEAD = 1_000;
  private static final int MESSAGES_PER_RUN = 100;

  /**
   * A receiver's place.
   *
   * @param sending the end of the message being tried, so that a retry is the same message
   * @param notBefore the end of a worker's claim, or of the pause after a failure
   * @param skippedAt when a message was last given up
   */
  private record Place(
      Cursor done,
      @Nullable Cursor sending,
      int failures,
      @Nullable Instant notBefore,
      @Nullable String problem,
      @Nullable Instant skippedAt) {
    Place movedTo(Cursor next) {
      return new Place(next, null, 0, null, null, skippedAt);
    }
  }

  private final List<ReceiverConfig> receivers;
  private final @Nullable String publicUrl;
  private final Rows<Place> places;
  private final Feed feed;
  private final Sender sender;
  private final Queues queues;
  private final InstantSource clock;

  public Outbox(
      Config config,
      StateStore store,
      Feed feed,
      Sender sender,
      Queues queues,
      InstantSource clock) {
    this.receivers = config.receivers();
    this.publicUrl = config.publicUrl();
    this.places = Partition.OUTBOX.open(store, Place.class);
    this.feed = feed;
    this.sender = sender;
    this.queues = queues;
    this.clock = clock;
  }

  /** Starts new receivers at the feed's end. Call it before appending, so that they get that. */
  public void enrol() {
    if (!receivers.isEmpty()) {
      Set<String> known = places.all().keySet();
      receivers.stream()
          .filter(receiver -> !known.contains(receiver.name()))
          .forEach(
              receiver ->
                  places.putIf(
                      receiver.name(), new Place(feed.end(), null, 0, null, null, null), null));
    }
  }

  /** Asks for a delivery to each receiver that is behind and is not pausing. */
  public void wake() {
    if (!receivers.isEmpty()) {
      Cursor end = feed.end();
      places
          .all()
          .forEach(
              (name, place) -> {
                if (receiver(name).isPresent()
                    && place.done().compareTo(end) < 0
                    && !isPausing(place)) {
                  ask(name, Duration.ZERO);
                }
              });
    }
  }

  /**
   * Forgets receivers that left the config, so that one that returns is not sent the time between.
   */
  public void prune() {
    places.deleteAll(
        places.all().keySet().stream().filter(name -> receiver(name).isEmpty()).toList());
  }

  /** What is failing, for {@code /health}. */
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (ReceiverConfig receiver : receivers) {
      receiver
          .problem()
          .map(cause -> "Messages to the receiver " + receiver.name() + " are waiting. " + cause)
          .ifPresent(problems::add);
      places
          .get(receiver.name())
          .ifPresent(
              place -> {
                if (place.problem() != null) {
                  problems.add(
                      "The receiver "
                          + receiver.name()
                          + " has failed "
                          + Words.count(place.failures(), "time")
                          + ", and will be tried again. "
                          + place.problem());
                }
                if (place.skippedAt() != null
                    && clock.instant().isBefore(place.skippedAt().plus(SKIP_IS_NEWS_FOR))) {
                  problems.add(
                      "A message to "
                          + receiver.name()
                          + " was given up at "
                          + Times.wire(place.skippedAt())
                          + ". GET /changes has what it said.");
                }
              });
    }
    return problems;
  }

  private Optional<ReceiverConfig> receiver(String name) {
    return receivers.stream().filter(receiver -> receiver.name().equals(name)).findFirst();
  }

  private boolean isPausing(Place place) {
    return place.notBefore() != null && clock.instant().isBefore(place.notBefore());
  }

  private void ask(String name, Duration delay) {
    queues.send(new Message.Notification(name), delay);
  }

  /**
   * Sends a receiver what it has not had, until it is up to date or a try fails. One that lacks a
   * secret keeps its place, so that it misses nothing.
   */
  public void deliver(String name) {
    receiver(name)
        .filter(receiver -> receiver.problem().isEmpty())
        .ifPresent(
            receiver -> {
              for (int sent = 0; sendNext(receiver); sent++) {
                if (sent == MESSAGES_PER_RUN) {
                  ask(name, Duration.ZERO);
                  return;
                }
              }
            });
  }

  /** Returns whether there may be more to send now. */
  private boolean sendNext(ReceiverConfig receiver) {
    Stored<Place> row = places.stored(receiver.name()).orElse(null);
    if (row == null || isPausing(row.value())) {
      return false;
    }
    Place place = row.value();
    if (place.done().compareTo(feed.start()) < 0) {
      return places
          .putIf(
              receiver.name(), new Place(feed.start(), null, 0, null, null, clock.instant()), row)
          .isPresent();
    }
    List<Posted> ahead =
        feed.after(place.done(), READ_AHEAD).stream()
            .filter(
                posted ->
                    place.sending() == null || posted.cursor().compareTo(place.sending()) <= 0)
            .toList();
    List<Posted> message =
        ahead.stream()
            .filter(posted -> wants(receiver, posted.entry()))
            .limit(receiver.type() == ReceiverConfig.Type.WEBHOOK ? 1 : READ_AHEAD)
            .toList();
    if (message.isEmpty()) {
      return !ahead.isEmpty()
          && places
              .putIf(receiver.name(), place.movedTo(ahead.get(ahead.size() - 1).cursor()), row)
              .isPresent();
    }
    Cursor end = message.get(message.size() - 1).cursor();
    Place claimed =
        new Place(
            place.done(),
            end,
            place.failures(),
            clock.instant().plus(LEASE),
            place.problem(),
            place.skippedAt());
    Optional<Stored<Place>> claim = places.putIf(receiver.name(), claimed, row);
    if (claim.isEmpty()) {
      return false;
    }
    Place next =
        sender
            .send(receiver, message, publicUrl, clock.instant())
            .map(failure -> afterFailure(place, end, failure))
            .orElse(place.movedTo(end));
    boolean stored = places.putIf(receiver.name(), next, claim.get()).isPresent();
    if (next.notBefore() != null) {
      // A second late, since the queue's clock is not ours.
      ask(receiver.name(), Duration.between(clock.instant(), next.notBefore()).plusSeconds(1));
    }
    return stored && next.notBefore() == null;
  }

  private Place afterFailure(Place place, Cursor end, Sender.Failure failure) {
    int failures = place.failures() + 1;
    if (failure.rejected() && failures >= TRIES_IF_REJECTED) {
      return new Place(end, null, 0, null, null, clock.instant());
    }
    Duration backOff =
        Collections.min(
            List.of(LONGEST_PAUSE, FIRST_PAUSE.multipliedBy(1L << Math.min(failures - 1, 20))));
    Duration pause =
        Collections.max(
            List.of(backOff, Collections.min(List.of(failure.retryAfter(), LONGEST_RETRY_AFTER))));
    return new Place(
        place.done(),
        end,
        failures,
        clock.instant().plus(pause),
        failure.cause(),
        place.skippedAt());
  }

  private static boolean wants(ReceiverConfig receiver, Entry entry) {
    return entry.type().isIn(receiver.kinds())
        && (receiver.owners().isEmpty()
            || receiver.owners().stream().anyMatch(owner -> owner.equalsIgnoreCase(entry.owner())));
  }
}
