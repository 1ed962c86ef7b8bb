package io.freshet.core.model.facts;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything stored about one table, or one asset of a platform.
 *
 * @param path from the lake's root. For a platform's asset, its id.
 * @param described what its platform says of it
 * @param lost the features that an earlier table of this name had, and that it has not had since
 * @param log null until the log has been read once; kept when a later read fails
 * @param failure why the latest read failed
 * @param catalog what the table's catalog file says of its sources
 * @param landmarks older changes that date a view's staleness
 * @param readAt when the last read that found something new began
 * @param landings what has landed in the windows that rules ask about, where the log at hand is not
 *     enough to tell
 */
public record TableFacts(
    String lake,
    String path,
    @Nullable LogFacts log,
    @Nullable Failure failure,
    @Nullable CatalogFile catalog,
    List<Landmark> landmarks,
    @Nullable Instant readAt,
    @Nullable Description described,
    List<String> lost,
    List<LandedSince> landings) {
  /** The property that says what a Fabric view reads, and its value for a view of files. */
  public static final String SOURCE_TYPE = "fabric.source.sourceType";

  public static final String FILES_SOURCE = "OneLake_Files";

  /**
   * A read that failed.
   *
   * @param inStorage whether storage failed or refused, as opposed to the log being broken
   * @param lasting whether a person must fix it, so that waiting for later passes is pointless
   * @param missedPasses how many passes in a row have failed, counted only as far as matters
   * @param verifiedAt when the facts were last known to hold
   */
  public record Failure(
      String cause,
      boolean inStorage,
      boolean lasting,
      int missedPasses,
      @Nullable Instant verifiedAt) {
    /** A row that the store refused would end the pass, for every other table too. */
    public static final Failure TOO_LARGE =
        new Failure(
            "What is known of it is over the limit of 400,000 characters. Shorten its properties or"
                + " its lineage, or exclude it.",
            false,
            true,
            0,
            null);

    /**
     * The failure after one more.
     *
     * @param counted whether the read was a pass's
     * @param checkedAt when the table's lake was last checked
     */
    public static Failure after(
        @Nullable Failure earlier,
        RuntimeException error,
        boolean counted,
        Supplier<@Nullable Instant> checkedAt) {
      String cause =
          error instanceof FreshetException expected
              ? Words.storable(expected.getMessage())
              : "Its log could not be read ("
                  + error.getClass().getSimpleName()
                  + "). Please report this as a bug in Freshet.";
      boolean lasting = !(error instanceof StorageException storage) || storage.isRefusal();
      if (earlier != null && earlier.lasting && !lasting) {
        // An outage does not mend a broken log.
        return earlier;
      }
      int missed = (earlier == null ? 0 : earlier.missedPasses) + (counted ? 1 : 0);
      return new Failure(
          cause,
          error instanceof StorageException,
          lasting,
          Math.min(missed, ScanStatus.PASSES_TO_UNKNOWN),
          earlier != null ? earlier.verifiedAt : checkedAt.get());
    }
  }

  /**
   * A view's sources as JSON, or why they cannot be read.
   *
   * @param view whether the file is known to be a view's. Null if an earlier release stored it.
   * @param ingestsFiles whether it is a view of files, which has no source table
   */
  public record CatalogFile(
      @Nullable String sourceEntities,
      @Nullable String problem,
      @Nullable Boolean view,
      boolean ingestsFiles) {
    public CatalogFile(@Nullable String sourceEntities, @Nullable String problem, boolean view) {
      this(sourceEntities, problem, view, false);
    }

    public boolean mayBeTable() {
      return Boolean.FALSE.equals(view);
    }

    /** A view whose file can no longer be read is still a view. */
    public CatalogFile after(@Nullable CatalogFile earlier) {
      return !ingestsFiles
              && earlier != null
              && (earlier.sourceEntities != null || Boolean.TRUE.equals(earlier.view))
          ? new CatalogFile(sourceEntities, problem, true)
          : this;
    }
  }

  /**
   * When the table has counted as landed since a window's start.
   *
   * @param basis stands for the log and the reports that it was worked out from
   * @param signalled the start of each stretch in which a gate signalled the load, before it was
   *     cleared
   */
  public record LandedSince(
      Instant start, String basis, List<Landed> stretches, List<Instant> signalled) {}

  /** The table's first change after an instant. */
  public record Landmark(Instant after, Commit change) {}

  public TableFacts {
    // Every row of a lake names it, and every verdict looks that name up.
    lake = lake.intern();
    // Rows from an earlier release lack this field.
    landings = requireNonNullElse(landings, List.of());
  }

  /** Whether it is a Fabric view that is made {@code USING OneLake_Files}. */
  public boolean ingestsFiles() {
    return (catalog != null && catalog.ingestsFiles())
        || (log != null
            && log.properties().entrySet().stream()
                .anyMatch(
                    property ->
                        property.getKey().equalsIgnoreCase(SOURCE_TYPE)
                            && property.getValue().equalsIgnoreCase(FILES_SOURCE)));
  }

  public static TableFacts unread(String lake, String path) {
    return new TableFacts(
        lake, path, null, null, null, List.of(), null, null, List.of(), List.of());
  }

  /** Tells a lake's table from a platform's asset. Both are stored in this one shape. */
  public Location location() {
    return described == null
        ? new Location.InLake(lake, path)
        : new Location.OnPlatform(path, described);
  }

  public String id() {
    return location().id();
  }

  public boolean isInLake() {
    return location() instanceof Location.InLake;
  }

  /** What the asset's platform says of it. Empty for a table in a lake. */
  public Optional<Description> description() {
    return Optional.ofNullable(described);
  }

  /** The log, if it has been read and is a Delta log. */
  public Optional<LogFacts> deltaLog() {
    return Optional.ofNullable(log).filter(read -> read.kind() == LogFacts.Kind.DELTA_LOG);
  }

  /**
   * The facts after a read that worked.
   *
   * @param earlierFeatures those of the table that it has just replaced, if it has
   */
  public TableFacts read(
      LogFacts next, @Nullable CatalogFile nextCatalog, List<String> earlierFeatures, Instant now) {
    if (next.equals(log) && failure == null && Objects.equals(catalog, nextCatalog)) {
      return this;
    }
    boolean same = log != null && log.identity().epoch().equals(next.identity().epoch());
    List<String> features = Traits.featuresOf(next.properties());
    List<String> missing =
        Traits.FEATURES.stream()
            .filter(
                feature ->
                    (lost.contains(feature) || earlierFeatures.contains(feature))
                        && !features.contains(feature))
            .toList();
    return new TableFacts(
        lake,
        path,
        next,
        null,
        nextCatalog,
        same ? landmarks : List.of(),
        now,
        described,
        missing,
        same ? landings : List.of());
  }

  public TableFacts failed(Failure next) {
    return new TableFacts(
        lake, path, log, next, catalog, landmarks, readAt, described, lost, landings);
  }

  public TableFacts with(Description next) {
    return new TableFacts(
        lake, path, log, failure, catalog, landmarks, readAt, next, lost, landings);
  }

  public TableFacts withLandmarks(List<Landmark> next) {
    return new TableFacts(
        lake, path, log, failure, catalog, next, readAt, described, lost, landings);
  }

  public TableFacts withLandings(List<LandedSince> next) {
    return new TableFacts(
        lake, path, log, failure, catalog, landmarks, readAt, described, lost, next);
  }

  /** The start of the last check that is on record, when the log had no commit but those known. */
  public Instant lastCheckedAt(Supplier<Optional<ScanStatus>> scanStatus) {
    return Times.latest(
        requireNonNullElse(readAt, Instant.MIN),
        failure != null
            ? failure.verifiedAt()
            : scanStatus.get().map(ScanStatus::checkedAt).orElse(null));
  }

  public Optional<LandedSince> landedSince(Instant start) {
    return landings.stream().filter(known -> known.start().equals(start)).findFirst();
  }
}
