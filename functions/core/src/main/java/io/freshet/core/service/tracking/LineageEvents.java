package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.RunEvent;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.QueryRun;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Queues;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.lineage.RunOutcome;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.LineageEventCounts;
import io.freshet.core.store.QueryRunStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes OpenLineage events. It reads no lake and loads no facts, so that a job never waits for
 * long.
 */
public record LineageEvents(
    DatasetFinder finder,
    FactStore facts,
    LineageEventCounts counts,
    Queues queues,
    InstantSource clock,
    Workers workers) {
  /** One event, with each dataset that is in the config. */
  private record MatchedEvent(RunEvent event, Map<RunEvent.Dataset, DatasetFinder.Found> found) {
    Optional<String> idOf(RunEvent.Dataset dataset) {
      return Optional.ofNullable(found.get(dataset)).map(DatasetFinder.Found::id);
    }

    boolean mayNameATable() {
      return found.values().stream().anyMatch(place -> place.id() != null);
    }

    /**
     * Some runs name their tables only at the end, so their start is kept though it names nothing.
     */
    boolean isWorthGathering() {
      return !found.isEmpty()
          || (datasetsOf(event).findAny().isEmpty() && event.phase() != RunEvent.Phase.UNDER_WAY);
    }
  }

  /**
   * Stores what the events say, and returns how many of them name a table of the config.
   *
   * @param others how many events came with them that are about no run
   */
  public int accept(List<RunEvent> events, int others) {
    Instant now = clock.instant();
    List<MatchedEvent> matched = events.stream().map(this::match).toList();
    Map<String, Optional<TableFacts>> tables = new ConcurrentHashMap<>();
    workers.each(
        matched.stream()
            .flatMap(each -> each.found().values().stream())
            .map(DatasetFinder.Found::id)
            .filter(Objects::nonNull)
            .distinct()
            .toList(),
        id -> tables.put(id, facts.tables().get(id)));
    Predicate<String> isTable = id -> tables.getOrDefault(id, Optional.empty()).isPresent();

    Map<String, QueryRunStore.Gathered> byRun = new LinkedHashMap<>();
    matched.stream()
        .filter(MatchedEvent::isWorthGathering)
        .forEach(
            each ->
                byRun.merge(
                    each.event().runId(), partOf(each, isTable), QueryRunStore.Gathered::join));
    Map<String, List<QueryRun>> byTable =
        workers
            .map(List.copyOf(byRun.values()), part -> facts.queryRuns().gather(part, now))
            .stream()
            .flatMap(whole -> whole.outputs().stream().map(whole.run()::into))
            .filter(run -> run.startedAt() != null || run.endedAt() != null)
            .collect(Collectors.groupingBy(QueryRun::target));
    workers.each(
        byTable.entrySet(),
        runs ->
            store(
                runs.getKey(),
                runs.getValue(),
                tables.computeIfAbsent(runs.getKey(), facts.tables()::get)));
    workers.each(
        matched.stream().flatMap(each -> toRead(each, isTable)).distinct().toList(), queues::send);

    int accepted = (int) matched.stream().filter(MatchedEvent::mayNameATable).count();
    Map<String, Instant> unmatched = new HashMap<>();
    matched.forEach(
        each ->
            datasetsOf(each.event())
                .filter(dataset -> !each.found().containsKey(dataset))
                .forEach(dataset -> unmatched.put(dataset.namespace(), now)));
    counts.add(
        new LineageEventCounts.Counts(
            accepted, (long) events.size() + others - accepted, unmatched),
        now);
    return accepted;
  }

  private MatchedEvent match(RunEvent event) {
    Map<RunEvent.Dataset, DatasetFinder.Found> found = new HashMap<>();
    datasetsOf(event)
        .forEach(dataset -> finder.find(dataset).ifPresent(place -> found.put(dataset, place)));
    return new MatchedEvent(event, found);
  }

  private static Stream<RunEvent.Dataset> datasetsOf(RunEvent event) {
    return Stream.concat(event.inputs().stream(), event.outputs().stream());
  }

  private static QueryRunStore.Gathered partOf(MatchedEvent matched, Predicate<String> isTable) {
    RunEvent event = matched.event();
    boolean starts = event.phase() == RunEvent.Phase.START;
    boolean failed = event.phase() == RunEvent.Phase.FAILED;
    List<QueryRun.Trait> traits = new ArrayList<>(event.traits());
    if (failed) {
      traits.add(QueryRun.Trait.FAILED);
    }
    if (event.inputs().stream().anyMatch(input -> matched.idOf(input).isEmpty())) {
      traits.add(QueryRun.Trait.READS_ELSEWHERE);
    }
    List<QueryRun.Read> reads = new ArrayList<>(event.sqlSources());
    for (RunEvent.Dataset input : event.inputs()) {
      // A later event gives the version that the input has by then, and not the one that was read.
      matched
          .idOf(input)
          .ifPresent(
              id ->
                  reads.add(
                      new QueryRun.Read(
                          id,
                          isTable.test(id) || input.version() != null
                              ? QueryRun.Form.TABLE
                              : QueryRun.Form.PLACE,
                          starts ? input.version() : null,
                          null)));
    }
    QueryRun run =
        new QueryRun(
            event.runId(),
            starts ? event.time() : null,
            failed || event.phase() == RunEvent.Phase.COMPLETE ? event.time() : null,
            traits,
            reads,
            "",
            null);
    QueryRunStore.Gathered part =
        new QueryRunStore.Gathered(
            run,
            event.outputs().stream().flatMap(output -> matched.idOf(output).stream()).toList());
    // Joining sorts the inputs and drops repeats, so that the same event again changes no row.
    return part.join(part);
  }

  private void store(String id, List<QueryRun> runs, Optional<TableFacts> table) {
    LogFacts log = table.flatMap(TableFacts::deltaLog).orElse(null);
    facts
        .queryRuns()
        .add(
            id,
            runs.stream().map(run -> run.withReads(read -> withTable(read, id))).toList(),
            all ->
                log == null
                    ? all
                    : RunOutcome.of(all, log).stream().map(inLog -> inLog.settled(log)).toList());
  }

  /**
   * Notes the table that a name in SQL means now, if it is spelt like an id, or stands beside the
   * target.
   */
  private QueryRun.Read withTable(QueryRun.Read read, String target) {
    if (!read.isFromSql()) {
      return read;
    }
    Stream<String> whole =
        Stream.of(read.name())
            .filter(name -> finder.config().system(AssetIds.lake(name)).isPresent());
    List<String> ids =
        Stream.concat(whole, read.beside(target).stream())
            .flatMap(id -> Stream.of(id, Texts.fold(id)))
            .distinct()
            .filter(id -> facts.tables().get(id).isPresent())
            .toList();
    return ids.size() == 1 ? new QueryRun.Read(read.name(), read.form(), null, ids.get(0)) : read;
  }

  /** A table that was written has a new commit, and one that is new to Freshet must be found. */
  private static Stream<Hint> toRead(MatchedEvent matched, Predicate<String> isTable) {
    RunEvent event = matched.event();
    Stream<RunEvent.Dataset> unknown =
        event.inputs().stream()
            .filter(input -> matched.idOf(input).filter(isTable.negate()).isPresent());
    return Stream.concat(
            unknown,
            event.phase() == RunEvent.Phase.UNDER_WAY ? Stream.empty() : event.outputs().stream())
        .map(matched.found()::get)
        .filter(Objects::nonNull)
        .map(DatasetFinder.Found::folder)
        .filter(Objects::nonNull);
  }
}
