package io.freshet.app.host;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.Ports;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.service.doctor.Finding.Check;
import io.freshet.core.service.doctor.LakeChecks;
import io.freshet.core.service.doctor.LineageChecks;
import io.freshet.core.service.doctor.PlatformChecks;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.MemoryStore;
import io.freshet.core.store.Partition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Runs every check of a set-up. It reads the lakes with a second Freshet on scratch state, so the
 * stored facts stay as they are.
 */
public final class Doctor {
  private static final Duration INTERVAL = Duration.ofMinutes(5);

  private Doctor() {}

  /**
   * Takes the ports and not a running Freshet, because one cannot start on a broken state store.
   */
  public static List<Finding> examine(
      Config config, Ports ports, SignIn signIn, Progress progress) {
    List<Finding> findings = new ArrayList<>();
    int platforms =
        (int)
            config.platforms().stream()
                .filter(platform -> platform.type() != PlatformConfig.Type.FILES)
                .count();
    String contents =
        "It has %s, %s%s and %s."
            .formatted(
                Words.count(config.lakes().size(), "lake"),
                platforms == 0 ? "" : Words.count(platforms, "platform") + ", ",
                Words.count(config.gates().size(), "gate"),
                Words.count(config.rules().size(), "rule"));
    findings.add(Finding.ok(Check.CONFIG, "file", contents));
    StateStore scratch = new MemoryStore();
    Freshet live = null;
    try {
      live = Freshet.wire(config, ports);
      tryWriting(ports.state());
      // Reading the facts, the gates and the feed shows a damaged row.
      live.gates().live(live.assessor().current());
      live.feed().latest();
      // The lakes do not hold what was reported.
      new FactStore(ports.state(), ports.clock(), ports.workers())
          .copyReportsTo(new FactStore(scratch, ports.clock(), ports.workers()));
      findings.add(Finding.ok(Check.STATE, "store", "It can be read and written."));
    } catch (StorageException e) {
      live = null;
      findings.add(Finding.failed(Check.STATE, "store", e.getMessage()));
    }
    Freshet trial = Freshet.wire(config, ports.on(scratch));
    Assessment assessment =
        trial.snapshotFreshness().catchUp(PassOptions.ofCommand(INTERVAL, progress));
    List<GateStatus> gates = trial.history().gates().current(assessment);
    findings.addAll(LakeChecks.run(assessment, gates, ports.lakes()));
    assessment
        .lostLineage()
        .forEach(lost -> findings.add(Finding.warning(Check.LINEAGE, lost.lake(), lost.text())));
    findings.addAll(LineageChecks.run(assessment));
    findings.addAll(PlatformChecks.run(assessment, gates, ports.platforms()));
    if (live != null) {
      findings.addAll(live.serviceChecks().findings(assessment));
    }
    if (config.lakes().stream()
        .anyMatch(
            lake ->
                lake.address().kind() != LakeAddress.Kind.FOLDER
                    && lake.connectionString() == null)) {
      findings.add(
          signIn
              .problem()
              .map(problem -> Finding.failed(Check.SIGN_IN, signIn.name(), problem))
              .orElse(Finding.ok(Check.SIGN_IN, signIn.name(), "It gets a token for storage.")));
    }
    findings.sort(Comparator.comparing(Finding::check));
    return findings;
  }

  private static void tryWriting(StateStore store) {
    String key = UUID.randomUUID().toString();
    store.putAll(Partition.DOCTOR.storedName(), Map.of(key, "{}"));
    store.deleteAll(Partition.DOCTOR.storedName(), List.of(key));
  }
}
