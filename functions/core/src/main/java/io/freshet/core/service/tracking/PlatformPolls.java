package io.freshet.core.service.tracking;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.FabricConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.JobEvent;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.WorkQueue;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when platforms are asked. Each is asked by itself, so that a slow one holds up nothing
 * else.
 */
public final class PlatformPolls {
  private static final String KEY = "freshetPlatform";

  private final Config config;
  private final PlatformTracker tracker;
  private final FactStore facts;
  private final WorkQueue queue;
  private final Consumer<List<String>> onChanged;
  private final Workers workers;

  public PlatformPolls(
      Config config,
      PlatformTracker tracker,
      FactStore facts,
      WorkQueue queue,
      Consumer<List<String>> onChanged,
      Workers workers) {
    this.workers = workers;
    this.config = config;
    this.tracker = tracker;
    this.facts = facts;
    this.queue = queue;
    this.onChanged = onChanged;
  }

  public boolean areNeeded() {
    return !tracker.polled().isEmpty();
  }

  /** Asks every platform now, for a command that has no workers to leave it to. */
  public void runAll(LakeScanner.Options pass) {
    workers.each(tracker.polled(), system -> tracker.poll(system, pass));
  }

  public void queueAll(LakeScanner.Options pass) {
    tracker.polled().forEach(system -> queue(system, pass.interval()));
  }

  private void queue(DataSystem system, @Nullable Duration interval) {
    queue.send(
        new Fields()
            .text(KEY, system.name())
            .number("intervalSeconds", interval == null ? null : interval.toSeconds())
            .toString(),
        Duration.ZERO);
  }

  /**
   * Does what a queue message asks, and returns whether it was for a poll. The next pass repeats
   * one that fails.
   */
  public boolean take(JsonNode message) {
    JsonNode seconds = message.path("intervalSeconds");
    LakeScanner.Options pass =
        seconds.isInt()
            ? new LakeScanner.Options(
                Duration.ofSeconds(seconds.asInt()), false, LakeScanner.Progress.NONE)
            : null;
    tracker.polled().stream()
        .filter(system -> system.name().equals(message.path(KEY).textValue()))
        .forEach(system -> onChanged.accept(tracker.poll(system, pass).changed()));
    return message.has(KEY);
  }

  /** Returns whether the event may be about a configured lake's views, or a configured job. */
  public boolean accept(JobEvent event) {
    boolean watched = config.fabric().jobs().stream().anyMatch(job -> mayBeAbout(event, job));
    config
        .system(FabricConfig.JOBS)
        .filter(system -> watched)
        .ifPresent(system -> queue(system, null));
    return (event.refreshesViews() && noteRun(event)) || watched;
  }

  /** A job's item is known by its GUID only once Fabric has been asked. */
  private boolean mayBeAbout(JobEvent event, FabricConfig.Job job) {
    return facts
        .tables()
        .get(job.id())
        .map(TableFacts::log)
        .map(log -> log.identity().tableId().equalsIgnoreCase(event.item()))
        .orElse(true);
  }

  private boolean noteRun(JobEvent event) {
    boolean ours = false;
    for (LakeConfig lake : config.lakes()) {
      Optional<String> lakehouse =
          facts
              .fabricInfo()
              .get(lake.name())
              .orElse(FabricLakeInfo.NONE)
              .links()
              .namesWith(lake)
              .stream()
              .flatMap(link -> link.pathOf("onelake", event.workspace(), event.item()).stream())
              .filter(path -> path.equals(TableLayout.lakehouseOf(path)))
              .findFirst();
      if (lakehouse.isPresent() && tracker.polled().contains(lake)) {
        // What the run was for shows only beside the schedules and the other runs.
        queue(lake, null);
      } else if (lakehouse.isPresent() && event.run().scheduled()) {
        JobRun run = event.run().in(lakehouse.get());
        onChanged.accept(
            tracker.updateFabricInfo(lake.name(), notes -> notes.withRuns(List.of(run))));
      }
      ours |= lakehouse.isPresent();
    }
    return ours;
  }
}
