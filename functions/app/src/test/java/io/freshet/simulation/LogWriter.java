package io.freshet.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.port.LakeFiles;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Puts each act of a writer into the truth, a Delta log and a storage event. */
final class LogWriter {
  private final World world;
  private final Consumer<String> events;
  private final List<String> unsent = new ArrayList<>();

  LogWriter(World world, Consumer<String> events) {
    this.world = world;
    this.events = events;
  }

  void create(Table table, String tableId, Change change) {
    commit(table, Act.CREATE, tableId, change, null);
  }

  void restore(Table table, Step target) {
    commit(table, Act.RESTORE, target.tableId, Change.swap(table, target.files()), target);
  }

  void commit(Table table, Act act, Change change) {
    commit(table, act, table.last().tableId, change, null);
  }

  private void commit(Table table, Act act, String tableId, Change change, Step restored) {
    Instant now = world.now();
    Clocks clocks = world.plan.clocks();
    Instant stated = now.plus(table.clockError).minus(world.dice.upTo(clocks.lag()));
    if (table.exists()) {
      stated = Span.max(stated, table.last().stated);
    }
    Step step = new Step(act, tableId, table.nextVersion(), change, restored, stated, now);
    clocks.date(step, table);
    table.steps.add(step);
    String path = table.path() + "/" + TestTable.commitFile(step.version);
    world.lake.write(path, LogText.commit(table, step).getBytes(UTF_8));
    world.trace.note("writer", () -> describe(step));
    world.trace.count("commits");
    world.trace.count("commits " + act);
    if (change.added().stream().anyMatch(change::keeps)) {
      world.trace.count("commits with deletion vectors");
    }
    unsent.add(TestEvents.adls("BlobRenamed", "RenameFile", path).toString());
  }

  private static String describe(Step step) {
    return (step + (step.restored == null ? "" : " to v" + step.restored.version))
        + (" dated " + step.stated + " writes " + step.change.written().size())
        + (" and leaves " + step.files().stream().map(LogWriter::describe).toList());
  }

  /** A file, and the version that wrote each of its rows. */
  private static String describe(DataFile file) {
    return file.path() + file.rows().stream().map(DataFile.Row::version).toList();
  }

  void drop(Table table) {
    Instant now = world.now();
    table.steps.add(new Step(Act.DROP, "", -1, Change.swap(table, List.of()), null, now, now));
    table.restorableFrom = 0;
    world.lake.deleteFolder(table.path());
    world.trace.note("writer", () -> table.name + " DROP");
    world.trace.count("drops");
    unsent.add(TestEvents.adls("DirectoryDeleted", "DeleteDirectory", table.path()).toString());
  }

  /** Writes a checkpoint, and deletes what is older, however young it is. */
  void cleanUp(Table table) {
    int version = table.last().version;
    int keepFrom = Math.max(0, version - world.dice.between(0, 3));
    String log = table.path() + "/_delta_log";
    String checkpoint = ".checkpoint.00000000-0000-4000-8000-000000000000.json";
    world.lake.createIfAbsent(
        table.path() + "/" + TestTable.commitFile(version).replace(".json", checkpoint),
        LogText.checkpoint(table).getBytes(UTF_8));
    world.lake.write(log + "/_last_checkpoint", ("{\"version\":" + version + "}").getBytes(UTF_8));
    world.lake.list(log, "").stream()
        .map(LakeFiles.Entry::name)
        .filter(name -> !name.startsWith("_") && Long.parseLong(name.substring(0, 20)) < keepFrom)
        .forEach(name -> world.lake.delete(log + "/" + name));
    table.log().subList(0, keepFrom).forEach(step -> step.cleaned = true);
    table.restorableFrom = version;
    world.trace.note("writer", () -> table.name + " cleans up below v" + keepFrom);
    world.trace.count("cleanups");
  }

  /** Event Grid delivers a long run of events as one batch. */
  void sendEvents() {
    if (unsent.size() > 3) {
      events.accept("[" + String.join(",", world.dice.shuffled(unsent)) + "]");
    } else {
      unsent.forEach(events);
    }
    unsent.clear();
  }

  void forgetEvents() {
    unsent.clear();
  }
}
