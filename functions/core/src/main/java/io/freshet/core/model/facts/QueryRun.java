package io.freshet.core.model.facts;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a query that writes a table, as far as its events have come. Joining the events gives
 * the same run in any order.
 *
 * @param target the id of the table that it writes, or empty text while no event has named one
 * @param settled what the log showed of it, kept for when those commits are no longer at hand
 */
public record QueryRun(
    String id,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    List<Trait> traits,
    @Essential List<Read> reads,
    String target,
    @Nullable Settled settled) {
  /** Runs that end, or start, at one instant are told apart by their ids. */
  public static final Comparator<QueryRun> OLDEST_FIRST =
      Comparator.comparing(QueryRun::time).thenComparing(QueryRun::id);

  /**
   * One input.
   *
   * @param name an asset id, or a name in SQL with its parts joined like an id's
   * @param version the version that it had when the run started
   * @param seenAs the table that a name in SQL meant at the time, which tells a dropped table from
   *     a name that never matched
   */
  public record Read(String name, Form form, @Nullable Long version, @Nullable String seenAs) {
    /** Every run of a table repeats these names. */
    public Read {
      name = name.intern();
    }

    public boolean isFromSql() {
      return form == Form.NAME || form == Form.NAME_BESIDE_TARGET;
    }

    /** The id that the name has with a target's defaults, if those apply to it. */
    public Optional<String> beside(String target) {
      List<String> start = AssetIds.split(target);
      int defaults = start.size() - AssetIds.split(name).size();
      return form == Form.NAME_BESIDE_TARGET && defaults > 0
          ? Optional.of(AssetIds.join(start.subList(0, defaults)) + "." + name)
          : Optional.empty();
    }

    Read join(Read other) {
      return new Read(
          name,
          form.compareTo(other.form) < 0 ? form : other.form,
          least(version, other.version),
          least(seenAs, other.seenAs));
    }
  }

  /** Something that any one of a run's events can say of it. */
  public enum Trait {
    FAILED,
    /** It is a kind of statement that refreshes nothing unless it commits. */
    ALWAYS_COMMITS,
    /** It read files, or a system that is not configured. */
    READS_ELSEWHERE,
    MERGES,
    /** The text of its MERGE came, so no source was left out. */
    HAS_SQL
  }

  /** How an input is named, from the surest way to the least sure. */
  public enum Form {
    /** The id of something that was known to be a Delta table. */
    TABLE,
    /** The id that a place in a lake would have, if it is a table and not plain files. */
    PLACE,
    /** A name that leaves out no more than the target's name does, so the same defaults apply. */
    NAME_BESIDE_TARGET,
    /** Any other name. */
    NAME
  }

  /** What the table's log shows of a run. */
  public enum Outcome {
    /** It committed, and may have kept rows from before. */
    ADDED,
    /** It committed, and kept none of the rows from before. */
    REPLACED,
    /** It left no commit that could refresh the table. */
    NOTHING,
    /** It has not ended, or the commits of its time are not at hand. */
    NOT_KNOWN
  }

  /** An outcome, with the Delta id of the table that it was for. */
  public record Settled(Outcome outcome, String tableId) {}

  /** The time of its last event that has come, of the two that are kept. */
  public Instant time() {
    return requireNonNullElse(endedAt, requireNonNullElse(startedAt, Instant.EPOCH));
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public boolean failed() {
    return is(Trait.FAILED);
  }

  /** Adds what other events say of the same run. */
  public QueryRun join(QueryRun other) {
    Map<String, Read> all = new TreeMap<>();
    Stream.concat(reads.stream(), other.reads.stream())
        .forEach(read -> all.merge(read.isFromSql() + read.name(), read, Read::join));
    return new QueryRun(
        id,
        least(startedAt, other.startedAt),
        endedAt == null ? other.endedAt : Times.latest(endedAt, other.endedAt),
        Stream.concat(traits.stream(), other.traits.stream()).distinct().sorted().toList(),
        List.copyOf(all.values()),
        target,
        settled == null ? other.settled : settled);
  }

  public QueryRun into(String table) {
    return with(reads, table, settled);
  }

  public QueryRun settledAs(Settled next) {
    return with(reads, target, next);
  }

  public QueryRun withReads(UnaryOperator<Read> change) {
    return with(reads.stream().map(change).toList(), target, settled);
  }

  /** The same run with each asset id changed. */
  public QueryRun withIds(UnaryOperator<String> change) {
    return withReads(
            read ->
                new Read(
                    read.isFromSql() ? read.name() : change.apply(read.name()),
                    read.form(),
                    read.version(),
                    read.seenAs() == null ? null : change.apply(read.seenAs())))
        .into(change.apply(target));
  }

  /** Every asset id that it holds. */
  public Stream<String> ids() {
    return Stream.concat(
        Stream.of(target),
        reads.stream()
            .flatMap(read -> Stream.ofNullable(read.isFromSql() ? read.seenAs() : read.name())));
  }

  private QueryRun with(List<Read> reads, String target, @Nullable Settled settled) {
    return new QueryRun(id, startedAt, endedAt, traits, reads, target, settled);
  }

  private static <T extends Comparable<T>> @Nullable T least(@Nullable T a, @Nullable T b) {
    return a == null || (b != null && b.compareTo(a) < 0) ? b : a;
  }
}
