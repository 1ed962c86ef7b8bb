package io.freshet.core.store;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Places;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.model.facts.ReportStatus;
import io.freshet.core.model.facts.ReportedJobs;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the refreshes and loads that jobs report. The newest failure has a field of its own, so
 * that it is never taken for a success and never displaces one.
 */
final class JobReports {
  private static final int RUNS_KEPT = 50;
  private static final int EMPTY_LOADS_KEPT = 1_000;
  private static final Comparator<RefreshSpan> BY_START =
      Comparator.comparing(RefreshSpan::startedAt);

  private record Runs(List<RefreshSpan> runs, @Nullable RefreshSpan failed, @Nullable String place)
      implements ReportRows.Placed {
    /** Adds an earlier row's reports to these. */
    Runs with(Runs earlier) {
      return new Runs(
          newest(
              earlier.runs,
              runs.stream().filter(run -> !earlier.has(run)).toList(),
              BY_START,
              RUNS_KEPT),
          lastFailure(earlier.failed),
          place);
    }

    private @Nullable RefreshSpan lastFailure(@Nullable RefreshSpan known) {
      if (known == null) {
        return failed;
      }
      boolean isNewer =
          failed != null
              && !failed.id().equals(known.id())
              && BY_START.thenComparing(RefreshSpan::endedAt).compare(failed, known) > 0;
      return isNewer ? failed : known;
    }

    /** Runs are compared by id, because times in the future are moved back to when they arrive. */
    private boolean has(RefreshSpan run) {
      return runs.stream().anyMatch(known -> known.id().equals(run.id()));
    }
  }

  private record Loads(List<Instant> times, @Nullable Instant failedAt, @Nullable String place)
      implements ReportRows.Placed {
    /** Adds an earlier row's reports to these. */
    Loads with(Loads earlier) {
      return new Loads(
          newest(earlier.times, times, Comparator.naturalOrder(), EMPTY_LOADS_KEPT),
          failedAt == null ? earlier.failedAt : Times.latest(failedAt, earlier.failedAt),
          place);
    }
  }

  private final ReportRows<Runs> runs;
  private final ReportRows<Loads> loads;

  JobReports(CachingStateStore store) {
    runs = new ReportRows<>(store, Partition.RUNS, Runs.class);
    loads = new ReportRows<>(store, Partition.EMPTY_LOADS, Loads.class);
  }

  private static <T> List<T> newest(List<T> some, List<T> more, Comparator<T> order, int kept) {
    return Stream.concat(some.stream(), more.stream())
        .distinct()
        .sorted(order.reversed())
        .limit(kept)
        .toList();
  }

  void addRun(String view, RefreshSpan run, ReportStatus status, Places places) {
    String place = places.current(AssetIds.lake(view));
    Runs added =
        status == ReportStatus.FAILED
            ? new Runs(List.of(), run, place)
            : new Runs(List.of(run), null, place);
    runs.update(view, places, row -> row.map(added::with).orElse(added));
  }

  void addLoad(String table, Instant time, ReportStatus status, Places places) {
    String place = places.current(AssetIds.lake(table));
    Loads added =
        status == ReportStatus.FAILED
            ? new Loads(List.of(), time, place)
            : new Loads(List.of(time), null, place);
    loads.update(table, places, row -> row.map(added::with).orElse(added));
  }

  List<Rows<?>> rows() {
    return List.of(runs.rows(), loads.rows());
  }

  /** Copies the reports of what had ended by an instant. */
  void copyTo(JobReports other, Instant until) {
    runs.copyTo(
        other.runs,
        row ->
            new Runs(
                row.runs().stream().filter(run -> !run.endedAt().isAfter(until)).toList(),
                row.failed() == null || row.failed().endedAt().isAfter(until) ? null : row.failed(),
                row.place()));
    loads.copyTo(
        other.loads,
        row ->
            new Loads(
                row.times().stream().filter(time -> !time.isAfter(until)).toList(),
                row.failedAt() == null || row.failedAt().isAfter(until) ? null : row.failedAt(),
                row.place()));
  }

  void forget(String id, Places places) {
    runs.forget(id, places);
    loads.forget(id, places);
  }

  ReportedJobs in(StateCopy copy, Places places) {
    Map<String, Runs> runRows = new TreeMap<>();
    Map<String, Loads> loadRows = new TreeMap<>();
    runs.forEach(copy, places, (id, row) -> runRows.merge(id, row, Runs::with));
    loads.forEach(copy, places, (id, row) -> loadRows.merge(id, row, Loads::with));
    return new ReportedJobs(
        present(runRows, row -> row.runs().isEmpty() ? null : row.runs()),
        present(runRows, Runs::failed),
        present(loadRows, row -> row.times().isEmpty() ? null : row.times()),
        present(loadRows, Loads::failedAt));
  }

  private static <R, T> Map<String, T> present(Map<String, R> rows, Function<R, @Nullable T> part) {
    Map<String, T> parts = new TreeMap<>();
    rows.forEach(
        (id, row) -> {
          T value = part.apply(row);
          if (value != null) {
            parts.put(id, value);
          }
        });
    return parts;
  }
}
