package io.freshet.core;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import io.freshet.core.service.SendNotifications;
import io.freshet.core.service.SnapshotFreshness;
import io.freshet.core.service.TrackCommits;
import io.freshet.core.service.WriteMarkers;
import io.freshet.core.service.alert.Announcer;
import io.freshet.core.service.alert.Incidents;
import io.freshet.core.service.alert.Outbox;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.assessment.Forecaster;
import io.freshet.core.service.assessment.HistoryReview;
import io.freshet.core.service.assessment.LandingRecorder;
import io.freshet.core.service.assessment.StaleSinceFinder;
import io.freshet.core.service.doctor.ServiceChecks;
import io.freshet.core.service.gate.DelayedChecks;
import io.freshet.core.service.gate.GateControl;
import io.freshet.core.service.gate.GateQueries;
import io.freshet.core.service.gate.GateRunner;
import io.freshet.core.service.gate.MarkerPublisher;
import io.freshet.core.service.gate.RefreshStarter;
import io.freshet.core.service.gate.SourceVerifier;
import io.freshet.core.service.history.LogHistory;
import io.freshet.core.service.history.Pruner;
import io.freshet.core.service.tracking.EventCoalescer;
import io.freshet.core.service.tracking.GateCheckRequests;
import io.freshet.core.service.tracking.HintFinder;
import io.freshet.core.service.tracking.HintFollower;
import io.freshet.core.service.tracking.LakeScanner;
import io.freshet.core.service.tracking.PlatformPolls;
import io.freshet.core.service.tracking.PlatformTracker;
import io.freshet.core.service.tracking.Reports;
import io.freshet.core.service.tracking.ScanBatches;
import io.freshet.core.service.tracking.TableTracker;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Feed;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.ServiceHealthStore;
import io.freshet.core.store.SigningKey;
import io.freshet.core.store.Snapshots;
import io.freshet.core.store.StateFormat;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * The use cases for one config, wired to their ports. The first four are the four functions, and
 * the rest answer the API and the command line. None holds anything that another instance would
 * need.
 *
 * @param gates answers from stored facts, and touches no lake
 */
public record Freshet(
    TrackCommits trackCommits,
    SnapshotFreshness snapshotFreshness,
    WriteMarkers writeMarkers,
    SendNotifications sendNotifications,
    Assessor assessor,
    GateQueries gates,
    Incidents incidents,
    Reports reports,
    LogHistory history,
    ServiceChecks serviceChecks,
    CommitHistory commits,
    Snapshots snapshots,
    Feed feed,
    Supplier<byte[]> signingKey,
    Config config,
    InstantSource clock,
    Workers workers) {

  /** First brings the state to this release's format, and throws if it is in a later one. */
  public static Freshet wire(Config config, Ports ports) {
    StateStore state = ports.state();
    InstantSource clock = ports.clock();
    Workers workers = ports.workers();
    Queues queues = ports.queues();
    StateFormat.require(state);
    FactStore facts = new FactStore(state, clock, workers);
    facts.useLakesOf(config);
    CommitHistory commits = new CommitHistory(state);
    GateStore gateStore = new GateStore(state);
    Snapshots snapshots = new Snapshots(state, workers);
    Feed feed = new Feed(state, workers);
    ServiceHealthStore health = new ServiceHealthStore(state);

    TableTracker tables = new TableTracker(ports.lakes(), ports.logs(), facts, commits, clock);
    HintFollower follower = new HintFollower(config, ports.lakes(), facts, tables, workers);
    PlatformTracker platforms =
        new PlatformTracker(
            config, ports.platforms(), ports.logs(), facts, commits, clock, workers);
    GateCheckRequests gateChecks = new GateCheckRequests(config, facts, gateStore, queues, clock);
    PlatformPolls polls = new PlatformPolls(config, platforms, facts, queues, gateChecks, workers);
    ScanBatches batches = new ScanBatches(state, queues, workers);
    LakeScanner scanner =
        new LakeScanner(config, ports.lakes(), facts, tables, batches, clock, workers);

    SourceMatcher matcher = ports.platforms().sourceMatcher();
    Assessor assessor = new Assessor(config, facts, matcher, clock);
    HistoryReview review = review(assessor, facts, commits, tables, gateStore, config, workers);

    GateQueries gates =
        new GateQueries(gateStore, commits, CommitHistory.Backfill.NONE, clock, workers);
    GateRunner runner =
        new GateRunner(
            gateStore,
            new GateQueries(gateStore, commits, tables, clock, workers),
            new SourceVerifier(tables, follower, platforms, workers),
            assessor,
            new MarkerPublisher(config, ports.lakes(), clock),
            new DelayedChecks(state, queues));
    GateControl control = new GateControl(gateStore, gates, runner);
    RefreshStarter refreshes =
        new RefreshStarter(config, gateStore, facts, ports.platforms(), queues, clock);

    Outbox outbox = new Outbox(config, state, feed, ports.sender(), queues, clock);
    Announcer announcer = new Announcer(gates, assessor, state, feed, outbox);
    Pruner pruner = new Pruner(facts, commits, snapshots, gateStore, feed, outbox, workers);

    HintFinder hints = new HintFinder(config, facts, clock);
    EventCoalescer coalescer = new EventCoalescer(facts, clock, workers);
    WriteMarkers markers =
        new WriteMarkers(assessor, runner, control, facts, refreshes, announcer, config, workers);
    return new Freshet(
        new TrackCommits(
            hints, coalescer, follower, facts, gateChecks, polls, health, queues, clock, workers),
        new SnapshotFreshness(
            scanner, polls, review, assessor, markers, announcer, snapshots, pruner, health, clock,
            workers),
        markers,
        new SendNotifications(outbox, refreshes, markers, config, workers),
        assessor,
        gates,
        new Incidents(assessor, gates, feed, announcer, clock),
        new Reports(assessor, facts, matcher, gateChecks, workers),
        new LogHistory(commits, tables, ports.lakes(), ports.logs(), workers),
        new ServiceChecks(assessor, gates, health, outbox, clock),
        commits,
        snapshots,
        feed,
        () -> SigningKey.of(state),
        config,
        clock,
        workers);
  }

  private static HistoryReview review(
      Assessor assessor,
      FactStore facts,
      CommitHistory commits,
      TableTracker tables,
      GateStore gates,
      Config config,
      Workers workers) {
    return new HistoryReview(
        assessor,
        facts,
        new StaleSinceFinder(facts, commits, tables, workers),
        new Forecaster(facts, commits, tables, workers),
        new LandingRecorder(
            facts,
            commits,
            tables,
            (table, from, until) -> gates.hasSignalled(config, table, from, until),
            workers));
  }
}
