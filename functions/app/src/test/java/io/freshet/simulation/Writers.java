package io.freshet.simulation;

import io.freshet.simulation.DataFile.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The jobs that write the lake: they choose what happens to which rows. */
final class Writers implements Workload {
  static final int BACKLOG = 45;

  private static final Duration LONGEST_RETRY = Duration.ofSeconds(40);

  private final World world;
  private final Dice dice;
  private final LogWriter log;
  private int tablesMade;
  private int rowsMade;
  private int retrying;

  Writers(World world, Consumer<String> events) {
    this.world = world;
    dice = world.dice;
    log = new LogWriter(world, events);
  }

  void createAll() {
    world.tables.values().forEach(table -> create(table, newId(table), newRows(table, 12)));
    log.forgetEvents();
  }

  /** Whether a job has deleted its rows, and is still to insert them again. */
  @Override
  public boolean isBusy() {
    return retrying > 0;
  }

  @Override
  public void meddle(String path) {
    world.tables.values().stream()
        .filter(table -> path.startsWith(table.path()))
        .forEach(this::touch);
  }

  /** Runs one job on a table. */
  void touch(Table table) {
    int roll = dice.between(0, 99);
    if (!table.exists()) {
      create(table, newId(table));
    } else if (roll < 28) {
      load(table);
    } else if (roll < 58) {
      // The whole night is in the log before Freshet looks, so no marker comes in between.
      for (int left = dice.between(1, 3); left > 0; left--) {
        if (dice.chance(0.6)) {
          load(table);
        }
        disturb(table);
      }
    } else if (roll < 78) {
      disturb(table);
    } else if (roll < 80) {
      // That is more than a table's facts keep, so that the load lies in its older history.
      load(table);
      IntStream.range(0, 21).forEach(i -> compact(table));
    } else if (roll < 87) {
      log.cleanUp(table);
    } else if (table.isView() || !world.plan.drops()) {
      load(table);
    } else if (roll < 91) {
      create(table, dice.chance(0.5) ? table.last().tableId : newId(table));
    } else {
      drop(table);
    }
    log.sendEvents();
  }

  /** Appends enough rows for any gate. */
  void loadInFull(Table table) {
    if (table.exists()) {
      append(table, newRows(table, 12));
      log.sendEvents();
    }
  }

  /** Commits one batch of a stream, which has a row or none. */
  void stream(Table table) {
    if (table.exists()) {
      world.trace.count("streamed commits");
      if (dice.chance(0.7)) {
        append(table, newRows(table, 1));
      } else {
        log.commit(table, Act.WRITE_NOTHING, Change.swap(table, table.files()));
      }
      log.sendEvents();
    }
  }

  private void load(Table table) {
    int roll = dice.between(0, 9);
    List<Row> rows = newRows(table, dice.oneOf(2, 5, 5, 12));
    if (roll < 4) {
      append(table, rows);
    } else if (roll < 7) {
      List<Row> matched = someRows(table, dice.between(0, rows.size()));
      List<Row> inserted = rows.subList(matched.size(), rows.size());
      update(table, Act.UPSERT, matched, inserted);
    } else if (roll < 9 && table.partitioned) {
      LocalDate day = rows.get(0).day();
      Predicate<Row> inDay = row -> row.day().equals(day);
      List<Row> own = rows.stream().filter(inDay).toList();
      log.commit(table, Act.REPLACE_PARTITION, Change.write(table, inDay, own));
    } else {
      log.commit(table, Act.OVERWRITE, Change.overwrite(table, rows));
    }
  }

  /** Does something that may take a load away, or may only look as if it brought or took one. */
  private void disturb(Table table) {
    Predicate<Row> tonight = tonight(table);
    switch (dice.between(table.isView() ? 6 : 0, 12)) {
      case 0, 1 ->
          delete(
              table,
              dice.oneOf(Act.MERGE_DELETE, Act.DELETE),
              someRows(table, dice.oneOf(3, 9))::contains);
      case 2 -> update(table, Act.UPDATE, someRows(table, 1), List.of());
      case 3 -> log.commit(table, Act.OVERWRITE, Change.overwrite(table, List.of()));
      case 4 -> delete(table, Act.DELETE, tonight);
      case 5 -> retry(table, tonight);
      case 6 -> delete(table, Act.DELETE, tonight.negate().and(row -> row.id() % 4 > 0));
      case 7 -> empty(table);
      case 8, 9 -> restore(table);
      case 10 -> log.commit(table, Act.WRITE_NOTHING, Change.swap(table, table.files()));
      default -> compact(table);
    }
  }

  private void append(Table table, List<Row> rows) {
    log.commit(table, Act.APPEND, Change.write(table, row -> false, rows));
  }

  private void update(Table table, Act act, List<Row> matched, List<Row> inserted) {
    List<Row> written = new ArrayList<>(inserted);
    matched.forEach(row -> written.add(new Row(row.id(), row.day(), table.nextVersion())));
    if (!written.isEmpty()) {
      log.commit(table, act, Change.write(table, matched::contains, written));
    }
  }

  /** The engines commit nothing when no row matches. */
  private void delete(Table table, Act act, Predicate<Row> goes) {
    if (table.rows().anyMatch(goes)) {
      log.commit(table, act, Change.write(table, goes, List.of()));
    }
  }

  private void empty(Table table) {
    boolean truncates = table.engine != Table.Engine.DELTA_RS && dice.chance(0.5);
    if (table.rows().findAny().isPresent()) {
      Change change =
          new Change(table.files(), List.of(), List.of(), 0, (int) table.rows().count(), 0);
      log.commit(table, truncates ? Act.TRUNCATE : Act.DELETE_ALL, change);
    }
  }

  private void retry(Table table, Predicate<Row> tonight) {
    delete(table, Act.DELETE, tonight);
    retrying++;
    world.scheduler.after(
        dice.upTo(LONGEST_RETRY),
        () -> {
          retrying--;
          if (table.exists()) {
            world.trace.count("retries");
            append(table, newRows(table, 12));
            log.sendEvents();
          }
        });
  }

  private void restore(Table table) {
    Step last = table.last();
    List<Step> targets =
        table.log().stream()
            .filter(step -> step.version >= Math.max(table.restorableFrom, last.version - 4))
            .filter(step -> step != last && step.tableId.equals(last.tableId))
            .toList();
    if (!targets.isEmpty()) {
      log.restore(table, dice.among(targets));
    }
  }

  private void compact(Table table) {
    log.commit(table, Act.OPTIMIZE, Change.compact(table));
  }

  private void create(Table table, String tableId) {
    create(table, tableId, newRows(table, dice.oneOf(0, 12)));
  }

  private void create(Table table, String tableId, List<Row> rows) {
    log.create(
        table,
        tableId,
        rows.isEmpty() ? Change.swap(table, List.of()) : Change.overwrite(table, rows));
  }

  /** The next table's version may end below, at or above the old one's. */
  private void drop(Table table) {
    int version = table.last().version;
    log.drop(table);
    if (dice.chance(0.6)) {
      create(table, newId(table));
      for (int left = dice.between(0, Math.min(version + 2, 6)); left > 0; left--) {
        if (dice.chance(0.5)) {
          compact(table);
        } else {
          append(table, newRows(table, 5));
        }
      }
    }
  }

  private String newId(Table table) {
    return table.name + "-" + ++tablesMade;
  }

  /** Most loads are for the day that a gate awaits. Some are backfills, wholly or in part. */
  private List<Row> newRows(Table table, int count) {
    Gate gate = dice.among(world.configs.current());
    LocalDate awaited = gate.partitionOn(gate.dateAt(world.now()));
    LocalDate other = awaited.plusDays(dice.oneOf(-1, -1, 1));
    double astray = dice.oneOf(0.0, 0.0, 0.0, 0.0, 0.4, 1.0);
    return IntStream.range(0, count)
        .mapToObj(i -> dice.chance(astray) ? other : awaited)
        .map(day -> new Row(++rowsMade, day, table.nextVersion()))
        .toList();
  }

  private List<Row> someRows(Table table, int most) {
    return dice.shuffled(table.rows().toList()).stream().limit(most).toList();
  }

  /** The rows that were written since the first gate's day began. */
  private Predicate<Row> tonight(Table table) {
    Gate gate = world.configs.current().get(0);
    Instant start = gate.start(gate.dateAt(world.now()));
    List<Step> commits = table.log();
    return row -> !commits.get(row.version()).visible.isBefore(start);
  }
}
