package io.freshet.simulation;

import static io.freshet.simulation.Bugs.around;
import static io.freshet.simulation.Bugs.bytes;
import static io.freshet.simulation.Bugs.lake;
import static io.freshet.simulation.Bugs.misreading;
import static io.freshet.simulation.Bugs.misstoring;
import static io.freshet.simulation.Bugs.state;
import static io.freshet.simulation.Bugs.unconditional;
import static io.freshet.simulation.Bugs.untagged;
import static io.freshet.simulation.Bugs.with;

import io.freshet.core.port.DeltaLogs;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Ports;
import io.freshet.simulation.Trace.Promise;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Bugs that are planted in the ports, to show that the model notices what each would cause. */
enum Plant {
  NONE(null, ports -> ports),

  REMOVED_FILES_ARE_HIDDEN(
      Promise.NO_FALSE_MARKER, ports -> misreading(ports, "\"remove\":", "\"unread\":")),

  METRICS_ARE_DROPPED(
      Promise.SOURCES_ARE_TRUE, ports -> misreading(ports, "operationMetrics", "unread")),

  DELETION_VECTORS_ARE_IGNORED(
      Promise.SOURCES_ARE_TRUE,
      anyGate(gate -> gate.minRows() > 0),
      ports -> misreading(ports, "\"cardinality\":\\d+", "\"cardinality\":0")),

  ROWS_ARE_OVERCOUNTED(
      Promise.NO_FALSE_MARKER,
      anyGate(gate -> gate.minRows() > 0),
      ports -> misreading(ports, "((?:numRecords\\\\|numOutputRows|num_added_rows)\":\"?)", "$19")),

  AN_UPSERT_IS_TAKEN_FOR_A_PURGE(
      Promise.SOURCES_ARE_TRUE, ports -> misreading(ports, "MERGE", "DELETE")),

  A_RESTORE_IS_TAKEN_FOR_A_REFRESH(
      Promise.VERDICTS_CONVERGE, ports -> misreading(ports, "RESTORE", "WRITE")),

  A_COMPACTION_IS_TAKEN_FOR_A_CHANGE(
      Promise.VERDICTS_CONVERGE,
      ports -> misreading(ports, "\"dataChange\":false", "\"dataChange\":true")),

  PARTITIONS_ARE_IGNORED(
      Promise.SOURCES_ARE_TRUE,
      anyGate(gate -> gate.partitionOffset() != null),
      ports -> misreading(ports, "(\"id\":\"s[23].*partitionColumns\":\\[)\"day\"", "$1")),

  THE_CLOCK_IS_A_MINUTE_FAST(
      Promise.NO_FALSE_MARKER,
      plan -> !plan.clocks().instances().isZero(),
      ports ->
          with(
              ports,
              ports.lakes(),
              ports.state(),
              ports.sender(),
              () -> ports.clock().instant().plusSeconds(60))),

  AN_EDIT_REWRITES_PAST_DAYS(
      Promise.NO_FALSE_MARKER,
      Plan::edits,
      ports -> misstoring(ports, "lastDate\":\"2026", "lastDate\":\"2016")),

  A_HOLD_IS_NOT_STORED(
      Promise.CONTROL_IS_OBEYED,
      Plan::controls,
      ports -> misstoring(ports, "\"HOLD\"", "\"RESIGNAL\"")),

  OTHER_DATES_MARKERS_ARE_FORGOTTEN(
      Promise.NO_LOAD_FOR_TWO_DATES,
      Plan::edits,
      ports -> misstoring(ports, "(usedUntil|windowEnd)\":\"2026", "$1\":\"2016")),

  A_RENAME_LEAVES_THE_STAGED_FILE(
      Promise.AT_MOST_ONE_MARKER,
      anyGate(Gate::renames),
      ports ->
          lake(
              ports,
              (real, method, with, proceed) -> {
                if (!method.equals("renameIfAbsent")) {
                  return proceed.get();
                }
                byte[] content = bytes(real.open((String) with[0], 0));
                return content.length > 0 && real.createIfAbsent((String) with[1], content)
                    ? LakeFiles.Renamed.DONE
                    : LakeFiles.Renamed.TARGET_EXISTS;
              })),

  A_LOST_UPLOAD_IS_TAKEN_FOR_DONE(
      Promise.FEED_IS_COMPLETE,
      anyGate(gate -> !gate.renames()),
      ports ->
          lake(
              ports,
              (real, method, with, proceed) ->
                  method.equals("createIfAbsent") ? true : proceed.get())),

  A_REPLACED_FILE_KEEPS_ITS_TAG(
      Promise.VERDICTS_CONVERGE,
      Plan::drops,
      ports ->
          lake(
              ports,
              (real, method, with, proceed) ->
                  switch (method) {
                    case "stat" -> real.stat((String) with[0]).map(Bugs::untagged);
                    case "open" ->
                        real.open((String) with[0], 0)
                            .map(
                                file -> new LakeFiles.Content(untagged(file.info()), file.bytes()));
                    default -> proceed.get();
                  })),

  THE_FEED_IS_WRITTEN_WITHOUT_A_CONDITION(
      Promise.FEED_IS_COMPLETE, ports -> unconditional(ports, "changes")),

  THE_JOURNAL_IS_NOT_WRITTEN(
      Promise.EVENTS_SUFFICE,
      ports ->
          state(
              ports,
              (real, method, with, proceed) ->
                  method.equals("putAll") && with[0].equals("journal") ? null : proceed.get())),

  A_LONG_LOG_IS_READ_IN_ONE_GO(
      Promise.PROGRESS_IS_KEPT,
      plan -> plan.streams() && plan.steps().commits() < Writers.BACKLOG,
      ports ->
          new Ports(
              ports.lakes(),
              ports.platforms(),
              around(
                  DeltaLogs.class,
                  ports.logs(),
                  (real, method, with, proceed) -> {
                    if (method.equals("read")) {
                      with[4] = Integer.MAX_VALUE;
                    }
                    return proceed.get();
                  }),
              ports.state(),
              ports.queues(),
              ports.sender(),
              ports.clock(),
              ports.workers())),

  A_CLAIM_IS_NEVER_GIVEN_UP(
      Promise.MARKER_ONCE_LANDED,
      ports -> misstoring(ports, "leaseUntil\":\"2026", "leaseUntil\":\"2036")),

  A_FAILED_NOTIFICATION_IS_TAKEN_FOR_SENT(
      Promise.ALL_IS_DELIVERED,
      ports ->
          with(
              ports,
              ports.lakes(),
              ports.state(),
              (receiver, changes, url, now) ->
                  ports.sender().send(receiver, changes, url, now).filter(failure -> false)));

  /** What the model should find broken, on some seed. */
  final Promise breaks;

  /** The plans under which it can show, so that the search wastes no time on others. */
  final Predicate<Plan> showsUnder;

  private final UnaryOperator<Ports> change;

  Plant(Promise breaks, UnaryOperator<Ports> change) {
    this(breaks, plan -> true, change);
  }

  Plant(Promise breaks, Predicate<Plan> showsUnder, UnaryOperator<Ports> change) {
    this.showsUnder = showsUnder;
    this.breaks = breaks;
    this.change = change;
  }

  Ports in(Ports ports) {
    return change.apply(ports);
  }

  private static Predicate<Plan> anyGate(Predicate<Gate> which) {
    return plan -> plan.gates().stream().anyMatch(which);
  }
}
