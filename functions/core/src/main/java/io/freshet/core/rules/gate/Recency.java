package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.rules.landing.Landing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Applies {@code freshWithin}: a source counts as landed only while its newest load is recent. */
final class Recency {
  private Recency() {}

  /**
   * Cuts each silence that was longer than the limit out of a source's landing.
   *
   * @param emptyLoads when a load that had no rows ran, which shows that its writer was alive
   * @param at now, or the end of a window that is over
   */
  static SourceDay apply(
      SourceDay source, Duration limit, Stream<Instant> emptyLoads, Instant at, Instant now) {
    Landing landing = source.landing();
    if (landing.stretches().isEmpty()) {
      return source;
    }
    // A load that was rolled back, or has lost its rows, is newer than the newest that stands.
    long newest = landing.newestLoadAt(Instant.MAX).map(Commit::version).orElse(-1L);
    List<Instant> times =
        Stream.concat(
                landing.loads().stream().filter(load -> load.version() <= newest).map(Commit::time),
                emptyLoads)
            .sorted()
            .toList();
    Landing left = landing;
    for (int i = 0; i < times.size(); i++) {
      Instant tooOld = times.get(i).plus(limit).plusMillis(1);
      Instant next = i + 1 < times.size() ? times.get(i + 1) : null;
      if (next == null ? !tooOld.isAfter(at) : tooOld.isBefore(next)) {
        left = left.suspended(tooOld, next);
      }
    }
    return source.heldBack(
        left,
        source.landedAt() == null || times.isEmpty()
            ? source.whyAwaited()
            : SourceWording.notRecent(times.get(times.size() - 1), limit, now));
  }
}
