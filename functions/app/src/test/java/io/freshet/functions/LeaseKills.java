package io.freshet.functions;

import static java.util.Objects.requireNonNullElse;

import io.freshet.testkit.Inbox;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Kills workers while they hold a lease. Those moments are so short that a kill at a random time
 * seldom finds one.
 */
final class LeaseKills {
  private static final Set<String> PUBLISHERS = Set.of("WriteMarkers", "SnapshotFreshness");
  private static final long POLL_MILLIS = 2;

  private final WorkerFleet fleet;
  private final Path staging;
  private final Set<String> seen = new HashSet<>();
  private boolean inDelivery;
  private boolean beforeRename;
  private boolean afterRename;
  private String awaitingRename;

  LeaseKills(WorkerFleet fleet, Inbox webhook, Path staging) {
    this.fleet = fleet;
    this.staging = staging;
    webhook.loseWhen(this::killSender);
    fleet.repeat(
        () -> {
          watchStaging();
          return POLL_MILLIS;
        });
  }

  /** Asks for a kill in the next delivery, and on either side of the next markers' renames. */
  synchronized void arm() {
    inDelivery = true;
    beforeRename = true;
    afterRename = true;
  }

  synchronized void disarm() {
    inDelivery = false;
    beforeRename = false;
    afterRename = false;
  }

  /** The message is lost with its sender, so the webhook gets it only if it is sent again. */
  private synchronized boolean killSender() {
    if (!inDelivery || !fleet.killThoseIn(Set.of("SendNotifications"))) {
      return false;
    }
    inDelivery = false;
    return true;
  }

  /** Polling can miss a staged file or come late, so the test does not require these kills. */
  private synchronized void watchStaging() {
    List<String> staged =
        Stream.of(requireNonNullElse(staging.toFile().list(), new String[0]))
            .filter(name -> name.endsWith(".staged"))
            .toList();
    if (afterRename && awaitingRename != null && !staged.contains(awaitingRename)) {
      afterRename = !fleet.killThoseIn(PUBLISHERS);
      awaitingRename = null;
    }
    for (String name : staged) {
      if (!seen.add(name)) {
        continue;
      }
      if (beforeRename) {
        beforeRename = !fleet.killThoseIn(PUBLISHERS);
      } else if (afterRename) {
        awaitingRename = name;
      }
    }
  }
}
