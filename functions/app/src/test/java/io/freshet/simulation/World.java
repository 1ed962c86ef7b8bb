package io.freshet.simulation;

import io.freshet.core.port.StateStore;
import io.freshet.core.store.MemoryStore;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** What the parts of one run share. */
final class World {
  final Dice dice;
  final Plan plan;
  final Scheduler scheduler;
  final Trace trace;
  final MemoryLake lake;
  final Configs configs;
  final StateStore state = new MemoryStore();
  final Map<String, Table> tables = new LinkedHashMap<>();
  Weather weather = Weather.CALM;

  World(Dice dice, Plan plan, Trace.Detail detail) {
    this.dice = dice;
    this.plan = plan;
    scheduler = new Scheduler(dice, plan.start());
    trace = new Trace(detail, scheduler);
    lake = new MemoryLake(scheduler);
    configs = new Configs(plan);
    plan.tables(dice).forEach(table -> tables.put(table.name, table));
  }

  Instant now() {
    return scheduler.instant();
  }

  Table anyTable() {
    return dice.among(List.copyOf(tables.values()));
  }

  /** Sets a story up and plays it. A crash in it is noted in the trace. */
  Trace play(Supplier<Runnable> story) {
    try {
      scheduler.run(story.get());
    } catch (CompletionException e) {
      trace.crashed(e.getCause());
    }
    return trace;
  }
}
