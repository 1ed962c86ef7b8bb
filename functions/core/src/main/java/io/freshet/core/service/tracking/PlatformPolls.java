package io.freshet.core.service.tracking;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.FabricConfig;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.JobEvent;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.Queues;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides when platforms are polled. Each poll is a message of its own, so that a slow platform
 * holds up nothing else.
 */
public record PlatformPolls(
    Config config,
    PlatformTracker tracker,
    FactStore facts,
    Queues queues,
    GateCheckRequests gateChecks,
    SecondLooks secondLooks,
    Workers workers) {

  public boolean areNeeded() {
    return !tracker.polled().isEmpty();
  }

  /** Polls every platform now, for a command, which has no queue workers. */
  public void runAll(PassOptions pass) {
    workers.each(tracker.polled(), system -> tracker.poll(system, pass));
  }

  public void queueAll(PassOptions pass) {
    tracker.polled().forEach(system -> queue(system, pass.interval()));
  }

  private void queue(DataSystem system, @Nullable Duration interval) {
    queues.send(new Message.PlatformPoll(system.name(), interval));
  }

  /** Polls the platform that a queue message names. If that fails, the next pass asks again. */
  public void run(Message.PlatformPoll poll) {
    Duration interval = poll.passInterval();
    PassOptions pass = interval == null ? null : PassOptions.ofTimer(interval);
    String file = config.file(poll.name()).map(FileConfig::id).orElse(null);
    tracker.polled().stream()
        .filter(system -> system.name().equals(file == null ? poll.name() : FileConfig.FILES))
        .forEach(system -> follow(system, tracker.poll(system, pass, file)));
    if (file != null || poll.name().equals(FileConfig.FILES)) {
      // A gate's check may have stored the file first, and then this poll has changed
      // nothing.
      gateChecks.sendFor(
          file != null ? List.of(file) : config.files().stream().map(FileConfig::id).toList());
      secondLooks.askIfNeeded(SecondLooks.isSecondLook(poll));
    }
  }

  /** Asks for a look at an entry of {@code files}, which an event says may have come. */
  public void queue(FileConfig entry) {
    queues.send(new Message.PlatformPoll(entry.id(), null));
  }

  private void follow(DataSystem system, PlatformTracker.PollResult result) {
    if (system instanceof LakeConfig) {
      result.changed().forEach(gateChecks::sendForLake);
    } else {
      gateChecks.sendFor(
          result.changed().stream().filter(id -> config.file(id).isEmpty()).toList());
    }
    if (result.cutShort()) {
      queue(system, null);
    }
  }

  /**
   * Acts on Fabric's event that a job has ended. Returns whether it may be about a configured
   * lake's views or a configured job.
   */
  public boolean accept(JobEvent event) {
    boolean watched = config.fabric().jobs().stream().anyMatch(job -> mayBeAbout(event, job));
    config
        .system(FabricConfig.JOBS)
        .filter(system -> watched)
        .ifPresent(system -> queue(system, null));
    return (event.refreshesViews() && acceptViewRefresh(event)) || watched;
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

  private boolean acceptViewRefresh(JobEvent event) {
    boolean ours = false;
    for (LakeConfig lake : config.lakes()) {
      Optional<String> lakehouse =
          facts.fabricInfo().get(lake.name()).links().namesWith(lake).stream()
              .flatMap(link -> link.pathOf("onelake", event.workspace(), event.item()).stream())
              .filter(path -> path.equals(TableLayout.lakehouseOf(path)))
              .findFirst();
      if (lakehouse.isPresent() && tracker.polled().contains(lake)) {
        // The event does not say which views the run refreshed. A poll works that out from the
        // schedules and the other runs.
        queue(lake, null);
      } else if (lakehouse.isPresent() && event.run().scheduled()) {
        JobRun run = event.run().in(lakehouse.get());
        if (tracker.updateFabricInfo(lake.name(), null, info -> info.withRuns(List.of(run)))) {
          gateChecks.sendForLake(lake.name());
        }
      }
      ours |= lakehouse.isPresent();
    }
    return ours;
  }
}
