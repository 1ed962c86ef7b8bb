package io.freshet.simulation;

import io.freshet.core.Freshet;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.gate.GateDecision;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.simulation.Trace.Promise;
import java.time.Instant;
import java.time.LocalDate;

/**
 * Compares what a gate says of each source with the source's rows. A marker shows a miscount only
 * on a night when every other source has landed, so this finds one much sooner.
 */
final class SourceJudge {
  private final World world;

  SourceJudge(World world) {
    this.world = world;
  }

  /** After a clean pass, no source is awaited that has its rows, or updated without them. */
  void requireTrue(Freshet freshet, Assessment assessment, Instant passBegan) {
    for (Gate gate : world.configs.current()) {
      GateConfig config = freshet.config().gate(gate.name()).orElseThrow();
      for (LocalDate date : world.configs.surelyDue(gate, passBegan, world.now())) {
        GateDecision decision =
            freshet.gates().status(config, Period.of(date), assessment).decision();
        for (SourceDay source : decision.sources()) {
          gate.sources().stream()
              .map(world.tables::get)
              .filter(table -> table.id().equals(source.id()))
              .forEach(table -> requireTrue(gate, date, table, decision.stateOf(source)));
        }
      }
    }
  }

  private void requireTrue(Gate gate, LocalDate date, Table table, SourceState state) {
    Clocks clocks = world.plan.clocks();
    Day day = world.configs.day(gate, date);
    Landing landing = new Landing(table, table.log(), gate, day, clocks.horizon(world.now()));
    Instant byEveryClock = clocks.at(world.now()).earliest();
    boolean wrong =
        switch (state) {
          case UPDATED -> landing.possiblySince(gate.minRows()).isEmpty();
          case AWAITED ->
              !goesByStatistics(gate)
                  && landing.surelySince(gate.minRows()).filter(byEveryClock::isAfter).isPresent();
          default -> false;
        };
    world.trace.count("sources " + state);
    world.trace.require(
        !wrong,
        Promise.SOURCES_ARE_TRUE,
        () -> gate.name() + " says for " + date + " that " + table.name + " is " + state + ".");
  }

  /**
   * With no partitioned source left, a gate reads dates from each file's minimum and maximum, which
   * the simulated logs do not give.
   */
  private boolean goesByStatistics(Gate gate) {
    return gate.partitionOffset() != null
        && gate.sources().stream()
            .map(world.tables::get)
            .noneMatch(table -> table.partitioned && table.exists());
  }
}
