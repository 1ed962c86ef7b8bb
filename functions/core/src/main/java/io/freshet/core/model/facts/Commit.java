package io.freshet.core.model.facts;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One commit, classified.
 *
 * @param addsFiles whether it adds a file that changes data
 * @param removesFiles whether it removes such a file
 * @param creates whether it creates or replaces the table
 * @param rowsAdded the rows in those files, where the log counts them
 * @param partitions the date partitions that it adds to, or the nearest few to its own date
 * @param executionMs how long the write ran before it committed, where the log says
 * @param timeReplaced whether its own time cannot be right, so that the file's stands in
 * @param writerTime the time that it states, if what Freshet saw has moved it
 * @param effect null for a platform's load, and for a commit that an earlier release stored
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
    List<Partition> partitions,
    @Nullable Long executionMs,
    boolean timeReplaced,
    @Nullable Instant writerTime,
    @Nullable Effect effect) {

  /** What a commit did to the table's rows. */
  public enum Kind {
    DATA,
    EMPTY_WRITE,
    MAINTENANCE
  }

  /**
   * The rows in new files under one value of a partition column, by the column's name in the log.
   *
   * @param instant for a value that is an instant other than UTC midnight, its quarter of an hour.
   *     Only {@link FileChanges} keeps those apart.
   */
  public record Partition(
      String column, LocalDate date, @Nullable Long rows, @Nullable Instant instant) {
    public LocalDate dateIn(ZoneId zone) {
      return instant == null ? date : LocalDate.ofInstant(instant, zone);
    }
  }

  private static final Set<String> UNDOING = Set.of("DELETE", "TRUNCATE", "RESTORE", "FSCK");

  public Commit {
    // A large lake holds a few names many thousands of times.
    operation = operation == null ? null : operation.intern();
  }

  public boolean isData() {
    return kind == Kind.DATA;
  }

  /** Whether views of this table must be refreshed after it. */
  public boolean isChange() {
    return isData() || creates;
  }

  /** Whether, on a view, it is a refresh without a reported run to say so. */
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

  /** Whether it took every row away, and was not a write whose result had none. */
  public boolean empties() {
    return (clears() || (effect != null && effect.emptied()))
        && (verb().equals("DELETE") || verb().equals("TRUNCATE") || replacesWithoutQuery());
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
    // That a check missed it shows only that it ended later, unless its file's time says so too.
    Instant end =
        writerTime != null && !timeReplaced && writerTime.isBefore(time) ? writerTime : time;
    return executionMs == null ? end : end.minusMillis(executionMs);
  }

  /** The time that reading the commit again would give. */
  public Instant statedTime() {
    return writerTime == null ? time : writerTime;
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

  /** The same commit, known to start a new table. */
  public Commit asCreation() {
    return copy(time, true, timeReplaced, writerTime, effect);
  }

  private Commit copy(
      Instant at,
      boolean starts,
      boolean replaced,
      @Nullable Instant stated,
      @Nullable Effect did) {
    return new Commit(
        version,
        at,
        kind,
        operation,
        addsFiles,
        removesFiles,
        starts,
        rowsAdded,
        bytesAdded,
        partitions,
        executionMs,
        replaced,
        stated,
        did);
  }

  /** A job that replaces a table and then inserts has written nothing yet. */
  private boolean replacesWithoutQuery() {
    return removesFiles && !addsFiles && verb().endsWith("REPLACE TABLE");
  }

  private String verb() {
    return operation == null ? "" : operation.toUpperCase(Locale.ROOT);
  }
}
