package io.freshet.simulation;

import io.freshet.core.model.common.Json;
import io.freshet.simulation.Trace.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Watches the lake as a consumer does, sees that no marker comes twice, and has each one judged.
 */
final class MarkerJudge {
  private static final Duration CLAIM = Duration.ofMinutes(2);

  /** Where one gate's markers appear, and who judges what each says, given its path. */
  record Folder(String path, boolean renames, BiConsumer<String, Signalled> judge) {}

  /** {@code upload} is null unless the gate publishes with {@code put}. */
  private record Seen(Signalled content, Invocation by, Invocation.Upload upload) {}

  private final World world;
  private final Cluster cluster;
  private final List<Folder> folders;
  private final Map<String, Seen> seen = new HashMap<>();

  MarkerJudge(World world, Cluster cluster, List<Folder> folders) {
    this.world = world;
    this.cluster = cluster;
    this.folders = folders;
  }

  boolean hasAppeared(String path) {
    return seen.containsKey(path);
  }

  /**
   * Under the limit of {@code put}, nothing may be left to tell Freshet that its upload arrived.
   */
  boolean isProven(String path) {
    Seen marker = seen.get(path);
    return marker != null
        && (marker.upload() == null
            || !marker.upload().failed
            || world.lake.stat(path).isPresent());
  }

  /** Told of each file that Freshet makes or deletes. */
  void changed(String path, boolean exists) {
    if (path.startsWith("Files/_freshet/staging/")) {
      return;
    }
    Optional<Folder> folder =
        folders.stream().filter(any -> path.startsWith(any.path())).findFirst();
    if (folder.isEmpty() || !exists) {
      world.trace.broken(Promise.LAKE_IS_READ_ONLY, "Freshet wrote or deleted " + path);
      return;
    }
    Seen marker =
        new Seen(
            Signalled.of(Json.parse(path, world.lake.text(path))),
            cluster.faults.caller(),
            folder.get().renames() ? null : cluster.faults.upload());
    world.trace.note("consumer", () -> "sees " + path + " " + world.lake.text(path).strip());
    Seen earlier = seen.put(path, marker);
    if (earlier == null) {
      world.trace.count(folder.get().renames() ? "markers renamed" : "markers put");

    } else {
      judgeRepeat(path, earlier, marker);
    }
    if (earlier == null || !earlier.content().equals(marker.content())) {
      folder.get().judge().accept(path, marker.content());
    }
    if (world.dice.chance(0.7)) {
      Duration wait = world.dice.oneOf(Duration.ZERO, Duration.ofSeconds(20), Duration.ofHours(1));
      world.scheduler.after(world.dice.upTo(wait), () -> consume(path));
    }
  }

  private void consume(String path) {
    world.trace.note("consumer", () -> "removes " + path);
    world.lake.delete(path);
  }

  /**
   * The stated limit of {@code put}: an upload that met a fault before it was recorded. The repeat
   * is the same file, unless what the marker has to say has changed.
   */
  private void judgeRepeat(String path, Seen earlier, Seen again) {
    boolean excused =
        earlier.upload() != null
            && again.upload() != null
            && (isTroubled(earlier) || isTroubled(again))
            && (earlier.content().equals(again.content())
                || !earlier.content().saysTheSame(again.content()));
    world.trace.count("markers repeated within the limit of put");
    world.trace.require(excused, Promise.AT_MOST_ONE_MARKER, () -> path + " appeared again.");
  }

  /** Being slow is an excuse only for a worker that has outlived its claim. */
  private boolean isTroubled(Seen marker) {
    Duration claim = CLAIM.minus(world.plan.clocks().instances().multipliedBy(2));
    return marker.upload().failed
        || (marker.upload().stalled && world.now().isAfter(marker.by().began.plus(claim)));
  }
}
