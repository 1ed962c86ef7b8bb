package io.freshet.core.model.config;

/**
 * What counts as a source's load.
 *
 * @param acceptDeletes whether every commit that changes data counts, even one that only deletes
 * @param acceptEmptyWrites whether a write with no rows says that the load ran
 */
public record LoadConfig(
    boolean acceptDeletes,
    boolean acceptEmptyWrites,
    PerSource<Long> minRows,
    PerSource<Partition> partition) {
  public static final LoadConfig DEFAULT =
      new LoadConfig(false, false, PerSource.none(), PerSource.none());

  /**
   * A partition column that must hold the business date.
   *
   * @param offsetDays added to the business date
   * @param required whether a source without the column holds the gate, or is just not checked
   */
  public record Partition(String column, int offsetDays, boolean required) {}
}
