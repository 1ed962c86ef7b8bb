package io.freshet.simulation;

import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The configs that a run of {@link PeriodSimulation} has deployed, and since when a gate is new.
 */
final class PeriodConfigs {
  /** One config. Freshet first saw it between its deployment and the end of a clean pass. */
  static final class Version {
    final List<PeriodGate> gates;
    final Instant deployed;
    Instant seen = Instant.MAX;

    private Version(List<PeriodGate> gates, Instant deployed) {
      this.gates = gates;
      this.deployed = deployed;
    }

    PeriodGate gate(String name) {
      return gates.stream().filter(any -> any.name().equals(name)).findFirst().orElseThrow();
    }

    List<PeriodGate> before(PeriodGate gate) {
      return gate.after().stream().map(this::gate).toList();
    }
  }

  private final PeriodPlan plan;
  private final NavigableMap<Instant, Version> versions = new TreeMap<>();

  PeriodConfigs(PeriodPlan plan) {
    this.plan = plan;
    deploy(plan.gates(), plan.base().start());
  }

  void deploy(List<PeriodGate> gates, Instant now) {
    versions.put(now, new Version(gates, now));
  }

  Version newest() {
    return versions.lastEntry().getValue();
  }

  List<PeriodGate> current() {
    return newest().gates;
  }

  List<Drop> drops() {
    return plan.drops();
  }

  String yaml() {
    return plan.yaml(current());
  }

  /** A deployment ends every instance, so an invocation has one config from start to end. */
  Version of(Invocation invocation) {
    return versions.floorEntry(invocation.began).getValue();
  }

  /** A pass without faults has checked every gate. */
  void seen(Instant now) {
    newest().seen = Span.min(newest().seen, now);
  }

  boolean isSeen() {
    return newest().seen.isBefore(Instant.MAX);
  }

  /** The version that gave a gate the periods which it has in some version, and so made it new. */
  Version origin(Version version, PeriodGate gate) {
    Version origin = version;
    for (Version older : versions.headMap(version.deployed, false).descendingMap().values()) {
      if (!older.gate(gate.name()).cut().equals(gate.cut())) {
        break;
      }
      origin = older;
    }
    return origin;
  }

  boolean isFirst(Version version) {
    return version == versions.firstEntry().getValue();
  }
}
