package io.freshet.connector.delta;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Effect;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A running summary of the actions in one log file. Its size does not grow with theirs. */
final class Actions {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final Pattern CREATES = Pattern.compile("(CREATE|REPLACE)\\b.*");

  /** These change a schema or an index, and only share their first word with a write. */
  private static final Pattern LOOK_ALIKES =
      Pattern.compile("REPLACE COLUMNS|UPDATE .*|CREATE .*INDEX.*");

  private static final Pattern WRITES =
      Pattern.compile(
          "(CREATE|REPLACE|WRITE|INSERT|COPY|MERGE|UPDATE|DELETE|TRUNCATE|STREAMING)\\b.*");

  /** Without a condition, these write only the rows that they were given. */
  private static final Pattern PLAIN_WRITES =
      Pattern.compile("(CREATE|REPLACE|WRITE|INSERT|COPY|STREAMING|CLONE)\\b.*");

  @Nullable Metadata metadata;
  @Nullable Protocol protocol;
  @Nullable String operation;
  @Nullable Long timestamp;
  @Nullable Long inCommitTimestamp;
  @Nullable Long executionMs;
  final CommitInfo info = new CommitInfo();

  private boolean touchesFiles;
  private boolean changesData;
  private boolean addsFiles;
  private boolean removesFiles;
  private boolean isPartitioned;
  private boolean usesVectors;
  private long filesAdded;
  private long filesRemoved;
  private final DatePartitions partitions = DatePartitions.byDate();
  private @Nullable Long rowsInNewFiles = 0L;
  private @Nullable Long rows = 0L;
  private @Nullable Long bytes = 0L;

  void add(ActionParser.FileAction file) {
    touch(file.dataChange);
    filesAdded++;
    usesVectors |= file.hasVector;
    isPartitioned |= !file.partition.isEmpty();
    if (file.dataChange) {
      Long newRows = file.hasVector ? Long.valueOf(0) : file.rows();
      addsFiles = true;
      rows = sum(rows, file.rows());
      rowsInNewFiles = sum(rowsInNewFiles, newRows);
      bytes = sum(bytes, file.bytes);
      partitions.add(file.partition, newRows);
    }
  }

  void remove(boolean dataChange) {
    touch(dataChange);
    filesRemoved++;
    removesFiles |= dataChange;
  }

  void touch(boolean dataChange) {
    touchesFiles = true;
    changesData |= dataChange;
  }

  /** A total is known only if every part is. */
  static @Nullable Long sum(@Nullable Long total, @Nullable Long part) {
    return total == null || part == null || total + part < 0 ? null : Long.valueOf(total + part);
  }

  Commit classify(long version, Instant fileTime, Instant now) {
    String verb = operation == null ? "" : operation.toUpperCase(Locale.ROOT);

    boolean lookAlike = LOOK_ALIKES.matcher(verb).matches();
    Commit.Kind kind = Commit.Kind.MAINTENANCE;
    if (changesData) {
      kind = Commit.Kind.DATA;
    } else if (!touchesFiles
        && (WRITES.matcher(verb).matches() || (version == 0 && verb.isEmpty()))
        && !lookAlike) {
      kind = Commit.Kind.EMPTY_WRITE;
    }
    Long millis = inCommitTimestamp != null ? inCommitTimestamp : timestamp;
    Instant written = fileTime.truncatedTo(ChronoUnit.MILLIS);
    Instant stated = millis == null ? written : Instant.ofEpochMilli(millis);
    boolean future = stated.isAfter(Times.latest(now, written).plus(CLOCK_SKEW));
    boolean creates =
        version == 0 || (metadata != null && CREATES.matcher(verb).matches() && !lookAlike);
    boolean counted = kind != Commit.Kind.MAINTENANCE;
    return new Commit(
        version,
        future ? written : stated,
        kind,
        operation,
        addsFiles,
        removesFiles,
        creates,
        !counted ? null : rows != null ? rows : info.rowsByMetrics(),
        counted ? bytes : null,
        partitions.nearest(future ? written : stated),
        executionMs,
        future,
        null,
        effect(verb, creates),
        null);
  }

  private Effect effect(String verb, boolean creates) {
    boolean isWrite = PLAIN_WRITES.matcher(verb).matches();
    // A clone takes another table's files, with their deletion vectors.
    Long written = verb.equals("CLONE") || filesRemoved == 0 ? rows : rowsInNewFiles;
    // Overwriting or replacing a partitioned table can be dynamic, and the log does not say so.
    boolean replacesAll =
        (creates || (isWrite && info.overwrites && removesFiles))
            && !info.isPartial
            && !isPartitioned;
    return new Effect(
        info.rowsLoaded(written, usesVectors),
        removesFiles && !Objects.equals(info.rowsMergedAway, 0L),
        filesRemoved > 0 && (!isWrite || info.isPartial || !changesData),
        replacesAll || (removesFiles && info.deletesEverything(verb) && filesAdded == 0),
        false,
        filesAdded,
        filesRemoved,
        verb.equals("RESTORE") ? info.version : null,
        verb.equals("RESTORE") ? info.time : null,
        partitions.hasInstants(),
        removesFiles ? info.counts(written, usesVectors, isWrite) : null);
  }
}
