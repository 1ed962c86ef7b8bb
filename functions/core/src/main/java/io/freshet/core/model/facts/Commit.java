package io.freshet.core.model.facts;

import io.freshet.core.model.common.Essential;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one commit did to a table. A change that a platform lists is kept in this form too.
 *
 * @param addsFiles whether it adds a file that changes data
 * @param removesFiles whether it removes such a file
 * @param creates whether it creates or replaces the table
 * @param rowsAdded the rows in the added files, if the log counts them
 * @param partitions the date partitions that it adds to. Of many, only those near its date are
 *     kept.
 * @param executionMs how long the write ran before it committed, where the log says
 * @param timeReplaced whether {@code time} is the file's time, because the writer's cannot be right
 * @param writerTime the time that the writer stated, if Freshet has corrected it
 * @param effect null for a platform's load, and for a commit that an earlier release stored
 * @param schemaChange the columns that it dropped, renamed or retyped, if it is known to have
 */
public record Commit(
    long version,
    Instant time,
    Kind kind,
    @Nullable String operation,
    boolean addsFiles,
    boolean removesFiles,
    boolean creates,
    @Nullable Long rowsAdded,
    @Nullable Long bytesAdded,
    @Essential List<Partition> partitions,
    @Nullable Long executionMs,
    boolean timeReplaced,
    @Nullable Instant writerTime,
    @Nullable Effect effect,
    @Nullable SchemaChange schemaChange) {

  /** What a commit did to the table's rows. */
  public enum Kind {
    DATA,
    EMPTY_WRITE,
    MAINTENANCE
  }

  /**
   * The rows that were added under one value of a partition column, named as in the log.
   *
   * @param instant set if the value is a timestamp other than UTC midnight, and rounded down to a
   *     quarter of an hour. Only {@link FileChanges} keeps it.
   */
  public record Partition(
      String column, LocalDate date, @Nullable Long rows, @Nullable Instant instant) {
    public LocalDate dateIn(ZoneId zone) {
      return instant == null ? date : LocalDate.ofInstant(instant, zone);
    }
  }

  private static final Set<String> UNDOING = Set.of("DELETE", "TRUNCATE", "RESTORE", "FSCK");

  public Commit {
    // A large lake holds millions of commits in memory, so equal counts share one object.
    if (effect != null && Objects.equals(rowsAdded, effect.rowsLoaded())) {
      rowsAdded = effect.rowsLoaded();
    }
    if (version < 0) {
      throw new IllegalArgumentException("A commit cannot have the version " + version);
    }
    if ((addsFiles || removesFiles) && kind != Kind.DATA) {
      throw new IllegalArgumentException("Commit " + version + " changes data, but is " + kind);
    }
    // A large lake repeats a few operation names many thousands of times.
    operation = operation == null ? null : operation.intern();
    partitions = List.copyOf(partitions);
  }

  /** A change that is known only by its time, and not from a Delta log. */
  public static Commit listed(
      long version,
      Instant time,
      @Nullable String operation,
      @Nullable Long rows,
      @Nullable Effect effect) {
    return new Commit(
        version, time, Kind.DATA, operation, true, false, false, rows, null, List.of(), null, false,
        null, effect, null);
  }

  public boolean isData() {
    return kind == Kind.DATA;
  }

  /** Whether views of this table must be refreshed after it. */
  public boolean isChange() {
    return isData() || creates;
  }

  /** Whether it counts as a refresh when it is in the log of a view, even if none was reported. */
  public boolean isRefresh() {
    return kind != Kind.MAINTENANCE
        && !UNDOING.contains(verb())
        && !verb().equals("UPDATE")
        && !replacesWithoutQuery();
  }

  /** The most rows that it inserted or updated, or null if it wrote files and counted nothing. */
  public @Nullable Long rowsLoaded() {
    if (!isData() || !addsFiles || UNDOING.contains(verb())) {
      return 0L;
    }
    return effect == null ? rowsAdded : effect.rowsLoaded();
  }

  /** What it did to the rows, as far as the log states it. */
  public RowCounts counts() {
    if (effect != null && effect.counts() != null) {
      return effect.counts();
    }
    return isLoad() && !removesFiles ? new RowCounts(rowsLoaded(), null, null) : RowCounts.UNKNOWN;
  }

  /** Whether it inserted or updated rows. Rows that it only copied do not count. */
  public boolean isLoad() {
    return !Objects.equals(rowsLoaded(), 0L);
  }

  public boolean isRestore() {
    return isData() && verb().equals("RESTORE");
  }

  /** The version that a RESTORE went back to, if it names one. */
  public @Nullable Long restoredVersion() {
    return isRestore() && effect != null ? effect.restores() : null;
  }

  /** The time that a RESTORE went back to, if it names one. */
  public @Nullable Instant restoredTime() {
    return isRestore() && effect != null ? effect.restoresTo() : null;
  }

  /** Whether it is known to have left none of the rows that were there before it. */
  public boolean clears() {
    return version == 0
        || (isData() && verb().equals("TRUNCATE"))
        || (effect == null ? creates : effect.clears());
  }

  /** Whether it removed every row on purpose. A write whose result had no rows does not count. */
  public boolean empties() {
    return (clears() || (effect != null && effect.emptied()))
        && (verb().equals("DELETE") || verb().equals("TRUNCATE") || replacesWithoutQuery());
  }

  /** Whether it is a write that replaced all the rows with none. */
  public boolean replacesWithNothing() {
    return isRefresh()
        && removesFiles
        && ((clears() && !isLoad()) || (effect != null && effect.emptied()));
  }

  /** Whether it is a data change, other than a load that had no rows. */
  public boolean resetsAge() {
    boolean mergeDeletes =
        verb().equals("MERGE") && removesFiles && (effect == null || effect.deletes());
    boolean wroteNothing = isRefresh() || verb().equals("UPDATE");
    return isLoad() || (isData() && (mergeDeletes || !wroteNothing));
  }

  /** Whether it creates the table again with no rows, so that whatever landed before is lost. */
  public boolean wipes() {
    return creates && !isLoad();
  }

  /** Whether it is a load that ran and had no rows. A DELETE that matched nothing is not. */
  public boolean isEmptyLoad() {
    return isRefresh()
        && !creates
        && !isLoad()
        && (removesFiles
            ? effect != null && !effect.deletes()
            : addsFiles || kind == Kind.EMPTY_WRITE);
  }

  /** When the write began, as far as the log tells. */
  public Instant startedAt() {
    // A time that was moved later says when the commit appeared, not when the write began. Only the
    // time of its file overrules the writer.
    Instant end =
        writerTime != null && !timeReplaced && writerTime.isBefore(time) ? writerTime : time;
    return executionMs == null ? end : end.minusMillis(executionMs);
  }

  /** The time that reading the commit again would give. */
  public Instant statedTime() {
    return writerTime == null ? time : writerTime;
  }

  /** How a sentence names it, such as {@code (DELETE, version 3)}. */
  public String spoken() {
    return "(" + (operation == null ? "" : operation + ", ") + "version " + version + ")";
  }

  public Commit datedByFile(Instant fileTime) {
    return copy(fileTime, creates, true, statedTime(), effect);
  }

  public Commit movedTo(Instant bound) {
    return copy(bound, creates, false, statedTime(), effect);
  }

  public Commit with(Effect next) {
    return copy(time, creates, timeReplaced, writerTime, next);
  }

  public Commit with(SchemaChange change) {
    return new Commit(
        version,
        time,
        kind,
        operation,
        addsFiles,
        removesFiles,
        creates,
        rowsAdded,
        bytesAdded,
        partitions,
        executionMs,
        timeReplaced,
        writerTime,
        effect,
        change);
  }

  /** The same commit, known to start a new table. */
  public Commit asCreation() {
    return copy(time, true, timeReplaced, writerTime, effect);
  }

  private Commit copy(
      Instant time,
      boolean creates,
      boolean timeReplaced,
      @Nullable Instant writerTime,
      @Nullable Effect effect) {
    return new Commit(
        version,
        time,
        kind,
        operation,
        addsFiles,
        removesFiles,
        creates,
        rowsAdded,
        bytesAdded,
        partitions,
        executionMs,
        timeReplaced,
        writerTime,
        effect,
        schemaChange);
  }

  /** A job that replaces a table and inserts afterwards has written no rows at this commit. */
  private boolean replacesWithoutQuery() {
    return removesFiles && !addsFiles && verb().endsWith("REPLACE TABLE");
  }

  private String verb() {
    return operation == null ? "" : operation.toUpperCase(Locale.ROOT);
  }
}
