package io.freshet.core.model.facts;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the passes over one lake have gone. It stands for all the lake's tables, so that a table that
 * did not change costs no write.
 *
 * @param checkedAt when the last pass that reached the lake began
 * @param trustFor how long facts hold after that if passes stop
 * @param problem why the latest pass could not reach it
 * @param warnings folders that discovery could not look into
 * @param place the hash of the address that the latest pass used. A platform has none.
 * @param firstPlace the first such hash under this name. Rows that hold no place are about it.
 */
public record ScanStatus(
    @Nullable Instant checkedAt,
    @Nullable Instant discoveredAt,
    Duration trustFor,
    int missedPasses,
    @Nullable String problem,
    @Nullable Instant failedAt,
    List<String> warnings,
    @Nullable String place,
    @Nullable String firstPlace) {

  /** Facts outlive this many failed passes less one. */
  public static final int PASSES_TO_UNKNOWN = 3;

  /** For a lake that only events have touched so far. */
  public static final ScanStatus NEVER =
      new ScanStatus(null, null, Duration.ofMinutes(16), 0, null, null, List.of());

  /** A check that records no address. */
  public ScanStatus(
      @Nullable Instant checkedAt,
      @Nullable Instant discoveredAt,
      Duration trustFor,
      int missedPasses,
      @Nullable String problem,
      @Nullable Instant failedAt,
      List<String> warnings) {
    this(checkedAt, discoveredAt, trustFor, missedPasses, problem, failedAt, warnings, null, null);
  }

  /** With the lake's address. At a new one, its tables have yet to be discovered. */
  public ScanStatus at(LakeAddress address) {
    String now = Places.of(address);
    return new ScanStatus(
        checkedAt,
        place == null || place.equals(now) ? discoveredAt : null,
        trustFor,
        missedPasses,
        problem,
        failedAt,
        warnings,
        now,
        requireNonNullElse(firstPlace, now));
  }

  /** After a pass that failed. A refusal will not pass by itself, so it counts in full at once. */
  public ScanStatus missed(StorageException cause, Instant now) {
    int missed = missedPasses + (cause.isRefusal() ? PASSES_TO_UNKNOWN : 1);
    return new ScanStatus(
        checkedAt,
        discoveredAt,
        trustFor,
        missed,
        cause.getMessage(),
        now,
        warnings,
        place,
        firstPlace);
  }
}
