package io.freshet.simulation;

import io.freshet.simulation.DataFile.Row;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The jobs and suppliers that feed gates with periods. A table only gains rows or loses them all,
 * since {@link Writers} has the writes that leave in doubt what has landed.
 */
final class PeriodWriters implements Workload {
  final Suppliers suppliers;

  private final World world;
  private final Dice dice;
  private final PeriodConfigs configs;
  private final LogWriter log;
  private int rowsMade;

  PeriodWriters(World world, PeriodConfigs configs, Consumer<String> events) {
    this.world = world;
    this.configs = configs;
    dice = world.dice;
    log = new LogWriter(world, events);
    suppliers = new Suppliers(world, events);
  }

  void createAll() {
    for (Table table : world.tables.values()) {
      log.create(table, table.name + "-1", Change.overwrite(table, newRow(table)));
    }
    log.forgetEvents();
  }

  @Override
  public boolean isBusy() {
    return suppliers.isBusy();
  }

  @Override
  public void meddle(String path) {
    world.tables.values().stream()
        .filter(table -> path.startsWith(table.path()))
        .forEach(this::touch);
    configs.drops().stream().filter(drop -> path.startsWith(drop.folder())).forEach(this::touch);
  }

  /** One job for each source of any gate. With {@code asTheyShould}, each one brings a load. */
  List<Runnable> jobs(boolean asTheyShould) {
    Stream<Runnable> tables =
        configs.current().stream()
            .flatMap(gate -> gate.tables().stream())
            .distinct()
            .map(world.tables::get)
            .map(table -> asTheyShould ? () -> load(table) : () -> touch(table));
    Stream<Runnable> files =
        configs.drops().stream()
            .map(drop -> asTheyShould ? () -> deliver(drop) : () -> touch(drop));
    return Stream.concat(tables, files).toList();
  }

  /** For a view, this is a refresh. */
  void load(Table table) {
    log.commit(table, Act.APPEND, Change.write(table, row -> false, newRow(table)));
    log.sendEvents();
  }

  void touch(Table table) {
    int roll = dice.between(0, 9);
    if (roll < 5) {
      load(table);
    } else if (roll < 8 || table.isView() || table.files().isEmpty()) {
      log.commit(table, Act.OPTIMIZE, Change.compact(table));
    } else {
      int rows = (int) table.rows().count();
      log.commit(
          table, Act.DELETE_ALL, new Change(table.files(), List.of(), List.of(), 0, rows, 0));
    }
    log.sendEvents();
  }

  private void deliver(Drop drop) {
    datesAwaited(drop).forEach(date -> suppliers.deliver(drop, date));
  }

  private void touch(Drop drop) {
    suppliers.touch(drop, dice.among(datesAwaited(drop)));
  }

  /** Gates whose days start at different times can be on different dates. */
  private List<LocalDate> datesAwaited(Drop drop) {
    return configs.current().stream()
        .filter(gate -> gate.files().contains(drop))
        .map(gate -> gate.cut().at(world.now()).date())
        .distinct()
        .toList();
  }

  private List<Row> newRow(Table table) {
    return List.of(new Row(++rowsMade, LocalDate.EPOCH, table.nextVersion()));
  }
}
