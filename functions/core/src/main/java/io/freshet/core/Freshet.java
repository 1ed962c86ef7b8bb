package io.freshet.core;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.GateCheck;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.SnapshotFreshness;
import io.freshet.core.service.TrackCommits;
import io.freshet.core.service.alert.Announcer;
import io.freshet.core.service.alert.Outbox;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.gate.GateControl;
import io.freshet.core.service.gate.GateQueries;
import io.freshet.core.service.gate.GateRunner;
import io.freshet.core.service.gate.MarkerNotes;
import io.freshet.core.service.gate.RefreshStarter;
import io.freshet.core.service.gate.Replay;
import io.freshet.core.service.gate.ReplayedDay;
import io.freshet.core.service.gate.SourceVerifier;
import io.freshet.core.service.tracking.HintFollower;
import io.freshet.core.service.tracking.LakeScanner;
import io.freshet.core.service.tracking.PlatformPolls;
import io.freshet.core.service.tracking.PlatformTracker;
import io.freshet.core.service.tracking.Reports;
import io.freshet.core.service.tracking.TableTracker;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Feed;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.ServiceHealthStore;
import io.freshet.core.store.SigningKey;
import io.freshet.core.store.Snapshots;
import io.freshet.core.store.StateFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The use cases for one config. It holds nothing that another instance would need. */
public final class Freshet {

  private final Config config;
  private final Ports ports;
  private final FactStore facts;
  private final CommitHistory history;
  private final Assessor assessor;
  private final GateStore gateStore;
  private final SnapshotFreshness pass;
  private final TableTracker tracker;
  private final Snapshots snapshots;
  private final ServiceHealthStore serviceHealth;
  private final GateRunner runner;
  private final TrackCommits trackCommits;
  private final Feed feed;
  private final Outbox outbox;
  private final Announcer announcer;

  private final RefreshStarter refreshStarter;

  /** Refuses state that a later release has written. */
  public Freshet(Config config, Ports ports) {
    StateFormat.require(ports.state());
    this.config = config;
    this.ports = ports;
    facts = new FactStore(ports.state(), ports.clock(), ports.workers());
    facts.useLakesOf(config);
    assessor = new Assessor(config, facts, ports.clock());
    gateStore = new GateStore(ports.state());
    history = new CommitHistory(ports.state());
    tracker = new TableTracker(ports.lakes(), ports.logs(), facts, history, ports.clock());

    snapshots = new Snapshots(ports.state(), ports.workers());
    serviceHealth = new ServiceHealthStore(ports.state());
    HintFollower follower =
        new HintFollower(config, ports.lakes(), facts, tracker, ports.workers());
    PlatformTracker platforms =
        new PlatformTracker(
            config,
            ports.platforms(),
            ports.logs(),
            facts,
            history,
            ports.clock(),
            ports.workers());
    PlatformPolls polls =
        new PlatformPolls(
            config,
            platforms,
            facts,
            ports.events(),
            changed -> trackCommits().checkGatesOf(changed),
            ports.workers());
    refreshStarter =
        new RefreshStarter(
            config, gateStore, facts, ports.platforms(), ports.deliveries(), ports.clock());
    runner =
        new GateRunner(
            config,
            ports.state(),
            gateStore,
            ports.lakes(),
            tracker,
            new SourceVerifier(tracker, follower, platforms, ports.workers()),
            this::assessment,
            ports.checks(),
            ports.clock(),
            ports.workers());
    trackCommits =
        new TrackCommits(config, ports, facts, gateStore, follower, serviceHealth, polls::accept);
    feed = new Feed(ports.state(), ports.workers());
    outbox =
        new Outbox(config, ports.state(), feed, ports.sender(), ports.deliveries(), ports.clock());
    announcer = new Announcer(this, assessor, ports.state(), feed, outbox);
    pass = new SnapshotFreshness(this, ports, facts, tracker, polls);
  }

  public Config config() {
    return config;
  }

  public Workers workers() {
    return ports.workers();
  }

  public Instant now() {
    return ports.clock().instant();
  }

  /** The verdicts from stored facts. It touches no lake. */
  public Assessment assessment() {
    return assessor.current();
  }

  /** The same facts, which may have been judged up to a second ago. */
  public Assessment recentAssessment() {
    return assessor.recent();
  }

  public TrackCommits trackCommits() {
    return trackCommits;
  }

  public Reports reports() {
    return new Reports(this, facts, ports.workers());
  }

  /** Where gates stand, from stored facts. It touches no lake. */
  public GateQueries gates() {
    return new GateQueries(
        gateStore, history, CommitHistory.Backfill.NONE, ports.clock(), ports.workers());
  }

  public CommitHistory commits() {
    return history;
  }

  public Snapshots snapshots() {
    return snapshots;
  }

  public ServiceHealthStore serviceHealth() {
    return serviceHealth;
  }

  public Feed feed() {
    return feed;
  }

  public Outbox outbox() {
    return outbox;
  }

  public Announcer announcer() {
    return announcer;
  }

  public byte[] signingKey() {
    return SigningKey.of(ports.state());
  }

  /** Reads what is new in every lake, has every platform asked, and returns the verdicts. */
  public Assessment catchUp(LakeScanner.Options options) {
    return pass.readOnly(options);
  }

  /** One timer pass. Returns what went wrong without stopping it. */
  public List<String> pass(LakeScanner.Options options) {
    return pass.run(options);
  }

  /**
   * Does the part of a pass that a queue message asks for, and returns whether it asked for one.
   */
  public boolean continuePass(JsonNode message) {
    return pass.take(message);
  }

  private List<GateStatus> serve(GateConfig gate, Assessment assessment, @Nullable Instant due) {
    List<GateStatus> statuses = runner.check(gate, assessment, due);
    MarkerNotes.update(gate, statuses, assessment, facts);
    facts.shareChanges();
    refreshStarter.order(gate, statuses, assessment);
    return statuses;
  }

  /** Takes the next step of a gate's refresh. */
  public void refresh(String gate) {
    config
        .gate(gate)
        .filter(refreshStarter::advance)
        .ifPresent(found -> writeMarkers(new GateCheck(found.name(), null)));
  }

  /** Returns why the gate could not be served, if so. */
  public Optional<String> check(GateConfig gate, Assessment assessment) {
    try {
      serve(gate, assessment, null);
      return Optional.empty();
    } catch (FreshetException e) {
      return Optional.of("The gate " + gate.name() + " could not be served. " + e.getMessage());
    }
  }

  /** Evaluates one gate, and publishes its marker if it opens. A gate that is gone is skipped. */
  public void writeMarkers(GateCheck check) {
    config
        .gate(check.gate())
        .ifPresent(
            gate -> announcer.announceIfChanged(gate, serve(gate, assessment(), check.due())));
  }

  /**
   * Does what a person asks of a gate, and then checks it. Returns why that check failed, if so.
   */
  public Optional<String> control(
      GateRecord.Control control, GateConfig gate, LocalDate date, String reason) {
    new GateControl(gateStore, gates(), runner).apply(control, gate, date, reason, assessment());
    Optional<String> problem = check(gate, assessment());
    announcer.announce();
    return problem;
  }

  /**
   * For a command with no workers: gives each refresh and receiver one try, and returns what is
   * failing.
   */
  public List<String> deliverAll() {
    ports.workers().each(config.gates(), gate -> refresh(gate.name()));
    ports.workers().each(config.receivers(), receiver -> outbox.deliver(receiver.name()));
    return outbox.problems();
  }

  /**
   * When a table's loads have landed since an instant, as far as its last thousand commits tell.
   */
  public List<Instant> loadTimes(TableFacts table, Instant since) {
    return history.since(table, since, 1_000, tracker).commits().stream()
        .filter(Commit::isLoad)
        .map(Commit::time)
        .toList();
  }

  public List<ReplayedDay> replay(
      GateConfig gate, LocalDate from, LocalDate to, Assessment assessment) {
    return Replay.of(
        gate, from, to, assessment, ports.lakes(), ports.logs(), tracker, ports.workers());
  }
}
