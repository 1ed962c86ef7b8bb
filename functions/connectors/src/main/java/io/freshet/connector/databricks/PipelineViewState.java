package io.freshet.connector.databricks;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.port.ObservedAsset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What its pipeline says of one materialized view or streaming table. */
record PipelineViewState(
    Follows follows,
    PlatformRefreshes refreshes,
    ObservedAsset.Dating dating,
    List<String> warnings) {
  /** A plain view, which has no pipeline. */
  static final PipelineViewState PLAIN =
      new PipelineViewState(
          Follows.QUERY, PlatformRefreshes.NONE, ObservedAsset.Listed.NEVER, List.of());

  static PipelineViewState undated(String cause, PlatformRefreshes refreshes) {
    return new PipelineViewState(
        Follows.REFRESH, refreshes, new ObservedAsset.Undated(cause), List.of());
  }

  /** {@code all} holds the pipeline's updates, newest first. */
  static PipelineViewState of(
      CatalogTable view, boolean readsNoTable, List<Update> all, Optional<Schedule> schedule) {
    List<Update> updates = all.stream().filter(update -> update.isFor(view)).toList();
    List<Update> rewinds =
        all.stream()
            .filter(each -> each.selection().mayRewind(view, readsNoTable) && !each.precedes(view))
            .toList();
    List<Update> refreshing = refreshing(view, updates);
    List<PlatformRefreshes.Completed> completed =
        refreshing.stream().map(each -> refresh(view, each)).toList();
    // A rewind does not always name its target, so it counts as a RESTORE that may undo any load.
    List<ObservedAsset.Change> changes = new ArrayList<>();
    updates.forEach(update -> change(view, update).ifPresent(changes::add));
    for (Update rewind : rewinds) {
      changes.add(new ObservedAsset.Change(rewind.endedAt(), ObservedAsset.Change.RESTORE, 0L));
    }
    PlatformRefreshes refreshes =
        new PlatformRefreshes(
            completed.subList(0, Math.min(completed.size(), PlatformRefreshes.REFRESHES_KEPT)),
            schedule.map(Schedule::mode).orElse(null),
            schedule.map(Schedule::words).orElse(null),
            policyOf(view),
            schedule
                .filter(known -> !updates.isEmpty())
                .flatMap(known -> known.dueAfter().apply(updates.get(0).startedAt()))
                .orElse(null));
    if (refreshes.mode() == PlatformRefreshes.Mode.CONTINUOUS
        && !all.isEmpty()
        && all.get(0).state().equals("RUNNING")
        && all.get(0).selection().takesAllOf(view)) {
      if (readsNoTable) {
        return undated(
            "A continuous pipeline loads it from outside, and does not say when. Give the pipeline"
                + " a trigger, or exclude it.",
            refreshes);
      }
      return new PipelineViewState(
          Follows.QUERY,
          refreshes,
          ObservedAsset.Listed.NEVER,
          List.of("Its pipeline runs continuously, so it is taken to keep up with its sources."));
    }
    if (!rewinds.isEmpty()
        && (refreshing.isEmpty()
            || refreshing.get(0).startedAt().isBefore(rewinds.get(0).startedAt()))) {
      return undated(
          "The update "
              + rewinds.get(0).id()
              + " was a rewind, so what it holds now is not known. Refresh it.",
          refreshes);
    }
    if (completed.isEmpty()) {
      return undated(
          "None of its pipeline's last "
              + Words.count(all.size(), "update")
              + (changes.isEmpty()
                  ? " refreshed it. Refresh it."
                  : " ran all of its flows. Refresh the whole table."),
          refreshes);
    }
    List<String> warnings =
        updates.stream()
            .filter(Update::isOver)
            .limit(1)
            .filter(last -> !last.succeeded(view))
            .map(
                last ->
                    "Its last refresh, the update "
                        + last.id()
                        + ", did not complete. See its pipeline's event log.")
            .toList();
    // Databricks forgets old updates, so the list of changes is complete only since the oldest.
    return new PipelineViewState(
        Follows.REFRESH,
        refreshes,
        new ObservedAsset.Listed(
            view.text("table_id"), changes, all.get(all.size() - 1).startedAt()),
        warnings);
  }

  /**
   * The updates that count as refreshes, newest first. One that ran only some of a table's flows
   * counts once the others have completed too. Only an update of the whole table names them all.
   */
  private static List<Update> refreshing(CatalogTable view, List<Update> updates) {
    Set<String> waiting = new HashSet<>();
    boolean allNamed = false;
    for (Update update : updates) {
      waiting.addAll(update.flowsInto(view).keySet());
      if (update.refreshed(view)) {
        allNamed = !update.flowsInto(view).isEmpty();
        break;
      }
    }
    List<Update> refreshing = new ArrayList<>();
    for (Update update : updates) {
      List<String> completed = update.isOver() ? update.completed(view) : List.of();
      completed.forEach(waiting::remove);
      if (update.refreshed(view) || (allNamed && waiting.isEmpty() && update.succeeded(view))) {
        refreshing.add(update);
      }
    }
    return refreshing;
  }

  private static PlatformRefreshes.Completed refresh(CatalogTable view, Update update) {
    return Techniques.refresh(
        new RefreshSpan(update.id(), update.startedAt(), update.endedAt()),
        update.flowOf(view).plan());
  }

  /** What an update did to the view's rows, unless it is known to have done nothing. */
  private static Optional<ObservedAsset.Change> change(CatalogTable view, Update update) {
    Update.Flow flow = update.flowOf(view);
    String technique = refresh(view, update).technique();
    boolean streaming = view.kind() == AssetKind.STREAMING_TABLE;
    if (!update.isOver()
        || (!update.succeeded(view) && update.completed(view).isEmpty())
        || PlatformRefreshes.NO_OP.equals(technique)
        || (streaming && Long.valueOf(0).equals(flow.rows()))) {
      return Optional.empty();
    }
    // An update that may have changed nothing, or stopped half way, is a change but not a load.
    boolean doubtful =
        !update.succeeded(view) || (flow.rows() == null && (streaming || technique == null));
    return Optional.of(
        new ObservedAsset.Change(
            requireNonNullElse(flow.completedAt(), update.endedAt()),
            // An UPDATE changes rows, and is not taken for a refresh.
            update.refreshed(view) ? "REFRESH" : "UPDATE",
            doubtful ? Long.valueOf(0) : flow.rows()));
  }

  /** Databricks documents no field for the refresh policy, so any property of that name counts. */
  private static @Nullable String policyOf(CatalogTable view) {
    return view.properties().entrySet().stream()
        .filter(property -> property.getKey().matches("(?i).*refresh[._]?policy"))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }
}
