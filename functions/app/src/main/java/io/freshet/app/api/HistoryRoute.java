package io.freshet.app.api;

import io.freshet.app.api.body.AssetBodies;
import io.freshet.core.Freshet;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.verdict.PastVerdict;
import io.freshet.core.store.Snapshots;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** {@code GET /history}: one asset over time, every asset at one moment, or each pass's summary. */
final class HistoryRoute {
  private static final List<String> VERDICT_COLUMNS =
      List.of("id", "time", "status", "timeliness", "reason", "rootCauses", "staleSince");
  private static final List<String> PASS_COLUMNS =
      List.of("time", "assets", "fresh", "stale", "unknown", "late");

  private enum Format {
    JSON,
    CSV
  }

  private HistoryRoute() {}

  static Response history(Request request, Freshet freshet) {
    Snapshots snapshots = freshet.snapshots();
    Optional<Instant> at = request.time("at");
    Instant from = request.time("from").orElse(null);
    Instant to = request.time("to").orElse(Times.LATEST);
    if (from != null && from.isAfter(to)) {
      throw new FreshetException("from is after to. Swap them.");
    }
    int fetch = Page.limit(request) + 1;
    if (request.param("id").isEmpty() && at.isEmpty()) {
      Page<Snapshots.Pass> page =
          Page.cut(
              request, snapshots.passes(from, to, fetch), "to", pass -> justBefore(pass.time()));
      return respond(
          request,
          page,
          PASS_COLUMNS,
          pass -> AssetBodies.summary(new Fields().time("time", pass.time()), pass.summary()));
    }
    Set<String> ids = new TreeSet<>(snapshots.ids());
    ids.addAll(freshet.assessor().current().verdicts().keySet());
    Optional<String> id = request.asset(new AssetIndex(ids));
    Page<PastVerdict> page;
    if (at.isPresent()) {
      Page<String> asked = Page.of(request, id.map(Set::of).orElse(ids), name -> name);
      page =
          new Page<>(
              freshet
                  .workers()
                  .map(asked.items(), name -> snapshots.verdicts(name, null, at.get(), 1))
                  .stream()
                  .flatMap(List::stream)
                  .toList(),
              asked.nextLink());
    } else {
      page =
          Page.cut(
              request,
              snapshots.verdicts(id.orElseThrow(), from, to, fetch),
              "to",
              verdict -> justBefore(verdict.time()));
    }
    return respond(request, page, VERDICT_COLUMNS, HistoryRoute::fields);
  }

  private static String justBefore(Instant time) {
    return Times.wire(time.minusMillis(1));
  }

  private static Fields fields(PastVerdict verdict) {
    return new Fields()
        .text("id", verdict.id())
        .time("time", verdict.time())
        .text("status", verdict.status() == null ? "removed" : Words.wire(verdict.status()))
        .word("timeliness", verdict.timeliness())
        .text("reason", verdict.reason())
        .texts("rootCauses", verdict.rootCauses())
        .time("staleSince", verdict.staleSince());
  }

  private static <T> Response respond(
      Request request, Page<T> page, List<String> columns, Function<T, Fields> form) {
    Format accepted =
        request.headers().getOrDefault("accept", "").startsWith("text/csv")
            ? Format.CSV
            : Format.JSON;
    if (request.choice("format", Format.class).orElse(accepted) == Format.JSON) {
      return page.respond(items -> new Fields().objects("history", items, form));
    }
    Response csv =
        Response.of(200, "text/csv", Csv.of(columns, page.items().stream().map(form).toList()));
    return page.nextLink() == null
        ? csv
        : csv.with("Link", "<" + page.nextLink() + ">; rel=\"next\"");
  }
}
