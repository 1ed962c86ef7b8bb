package io.freshet.core.model.facts;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which views a run was for when Freshet did not start it. A run does not name its views, so
 * they are worked out from the markers and schedules that can have started it.
 *
 * @param markers the newest markers of each gate, newest first
 * @param selections the schedules that refresh only some views, now or while a kept run began
 * @param problem why the schedules could not be read the last time
 */
public record JobScopes(
    List<Marker> markers, @Essential List<Selection> selections, @Nullable String problem) {
  public static final JobScopes NONE = new JobScopes(List.of(), List.of(), null);

  private static final int MARKERS_PER_GATE = 4;

  /** A run is stored only once it has ended, which can be long after its schedule was deleted. */
  private static final Duration LONGEST_RUN = Duration.ofDays(2);

  /** This is longer than a month, so that only a gate that was removed loses its markers. */
  private static final Duration MARKERS_KEPT = Duration.ofDays(40);

  /**
   * A marker on which Fabric may have been set up to start a refresh.
   *
   * @param lakehouse its folder in the lake, as in a {@link JobRun}
   * @param views the gate's views in that lakehouse
   */
  public record Marker(String gate, String lakehouse, Instant at, @Essential List<String> views) {
    /** Fabric starts one run for a marker, so any later run has another cause. */
    Optional<JobRun> firstOf(List<JobRun> runs) {
      return runs.stream()
          .filter(
              run ->
                  run.lakehouse().equalsIgnoreCase(lakehouse)
                      && !run.time().isBefore(at)
                      && run.time().isBefore(at.plus(FabricLakeInfo.TIME_TO_START)))
          .min(Comparator.comparing(JobRun::time));
    }
  }

  /**
   * A schedule that refreshes only some of a lakehouse's views.
   *
   * @param name the name of its execution definition
   * @param views the views as Fabric names them. It is empty if the definition was not found.
   * @param from when the schedule was made
   * @param until when it was first seen to be off, gone or changed
   */
  public record Selection(
      String lakehouse,
      String name,
      @Essential List<String> views,
      @Nullable Instant from,
      @Nullable Instant until) {
    Selection endingAt(@Nullable Instant end) {
      return new Selection(lakehouse, name, views, from, end);
    }

    boolean mayHaveStarted(JobRun run) {
      return run.lakehouse().equalsIgnoreCase(lakehouse)
          && (from == null || !run.time().isBefore(from))
          && (until == null || run.time().isBefore(until));
    }

    /** Fabric's name for a view may start with its workspace, its lakehouse or its schema. */
    public boolean includes(String view) {
      String name = Texts.fold(AssetIds.name(view));
      return views.stream()
          .anyMatch(
              each ->
                  Texts.fold(AssetIds.name(each)).equals(name)
                      && schemaOf(each, 2)
                          .equalsIgnoreCase(schemaOf(view, lakehouse.isEmpty() ? 3 : 4)));
    }

    private static String schemaOf(String name, int partsWithSchema) {
      List<String> parts = AssetIds.split(name);
      return parts.size() < partsWithSchema ? "dbo" : parts.get(parts.size() - 2);
    }
  }

  /** A run does not name its schedule, so it covers a view only if every possible schedule does. */
  boolean schedulesInclude(JobRun run, String view) {
    return selections.stream()
        .allMatch(selection -> !selection.mayHaveStarted(run) || selection.includes(view));
  }

  /** Groups the markers by the id of the first run that followed each. */
  Map<String, List<Marker>> markersByRun(List<JobRun> runs) {
    Map<String, List<Marker>> byRun = new HashMap<>();
    for (Marker marker : markers) {
      marker
          .firstOf(runs)
          .ifPresent(run -> byRun.computeIfAbsent(run.id(), id -> new ArrayList<>()).add(marker));
    }
    return byRun;
  }

  /** Adds markers. A known marker keeps the views that it had, unless its gate now has none. */
  public JobScopes withMarkers(List<Marker> more) {
    Set<List<Object>> seen = new HashSet<>();
    List<Marker> all =
        Stream.of(more.stream().filter(marker -> marker.views().isEmpty()).toList(), markers, more)
            .flatMap(List::stream)
            .filter(marker -> seen.add(List.of(marker.gate(), marker.lakehouse(), marker.at())))
            .sorted(Comparator.comparing(Marker::at).reversed())
            .toList();
    Map<List<String>, Integer> counts = new HashMap<>();
    return new JobScopes(
        all.stream()
            .filter(marker -> marker.at().isAfter(all.get(0).at().minus(MARKERS_KEPT)))
            .filter(
                marker ->
                    counts.merge(List.of(marker.gate(), marker.lakehouse()), 1, Integer::sum)
                        <= MARKERS_PER_GATE)
            .toList(),
        selections,
        problem);
  }

  /** Takes in the current schedules. One that has ended is kept for the runs that it started. */
  JobScopes withSchedules(JobScopes listed, List<JobRun> runs, Instant now) {
    Map<Selection, Selection> known = new LinkedHashMap<>();
    selections.forEach(each -> known.put(each.endingAt(null), each));
    List<Selection> next = new ArrayList<>();
    for (Selection each : listed.selections) {
      Selection earlier = known.remove(each.endingAt(null));
      next.add(each.until() != null && earlier != null && earlier.until() != null ? earlier : each);
    }
    for (Selection gone : known.values()) {
      Instant until = requireNonNullElse(gone.until(), now);
      Selection ended = gone.endingAt(until);
      if (listed.problem != null) {
        next.add(gone);
      } else if (until.plus(LONGEST_RUN).isAfter(now)
          || runs.stream().anyMatch(run -> run.scheduled() && ended.mayHaveStarted(run))) {
        next.add(ended);
      }
    }
    return new JobScopes(markers, List.copyOf(next), listed.problem);
  }
}
