package io.freshet.connector.eventhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.Lenient;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.Health;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the targets that lack rows, because a policy is off or has failed while its source kept
 * them.
 */
final class PolicyHealth {
  private static final String UNREAD = "Whether its update policy has failed cannot be read. ";
  private static final String BACKFILL =
      "Backfill the rows that it missed, then report a refresh of it.";

  /** This one is recorded against a policy's source. The others are recorded against its target. */
  private static final String OF_SOURCE = "UpdatePolicy_IngestionError";

  private final List<UpdatePolicy> policies;
  private final Map<String, List<Health.Trouble>> failures = new HashMap<>();
  private @Nullable String unread;

  /** Takes the names that the database goes by: in Fabric, one is a GUID. */
  PolicyHealth(KustoApi api, Set<String> databaseNames, List<UpdatePolicy> policies) {
    this.policies = policies;
    if (policies.stream().allMatch(UpdatePolicy::transactional)) {
      return;
    }
    List<JsonNode> batched =
        Lenient.unlessRefused(
            () ->
                api.show(
                    "ingestion failures | where OriginatesFromUpdatePolicy or ErrorCode startswith"
                        + " 'UpdatePolicy' or Details contains 'update policy'"),
            cause -> {
              unread = UNREAD + cause;
              return List.of();
            });
    // A cluster that has streaming ingestion off does not know this one, which leaves no doubt.
    List<JsonNode> streamed =
        Lenient.unlessRefused(
            () -> api.show("streamingingestion failures"),
            cause -> {
              if (cause.contains("HTTP 403")) {
                unread = UNREAD + cause;
              }
              return List.of();
            });
    Stream.concat(batched.stream(), streamed.stream())
        .filter(
            row ->
                !row.has("Database")
                    || databaseNames.stream()
                        .anyMatch(Lenient.text(row, "Database")::equalsIgnoreCase))
        .forEach(this::note);
  }

  private void note(JsonNode row) {
    String table = Lenient.text(row, "Table");
    String details = Lenient.text(row, "Details");
    String code = Lenient.text(row, "ErrorCode");
    if (!Lenient.flag(row, "OriginatesFromUpdatePolicy")
        && !code.startsWith("UpdatePolicy")
        && !details.toLowerCase(Locale.ROOT).contains("update policy")) {
      return;
    }
    if (code.equals("UpdatePolicy_FailedDescendantTransaction")
        && policies.stream().noneMatch(policy -> policy.target().equals(table))) {
      // The source rolled these rows back, so no target lacks them.
      return;
    }
    List<UpdatePolicy> into =
        policies.stream().filter(policy -> policy.target().equals(table)).toList();
    List<UpdatePolicy> from =
        policies.stream().filter(policy -> policy.source().equals(table)).toList();
    List<UpdatePolicy> named =
        from.stream()
            .filter(
                policy ->
                    Pattern.compile("(?<!\\w)" + Pattern.quote(policy.target()) + "(?!\\w)")
                        .matcher(details)
                        .find())
            .toList();
    List<UpdatePolicy> suspects =
        !named.isEmpty()
            ? named
            : into.isEmpty() || (code.equals(OF_SOURCE) && !from.isEmpty()) ? from : into;
    Lenient.time(row, "FailedOn")
        .or(() -> Lenient.time(row, "LastFailureOn"))
        .ifPresent(
            time ->
                suspects.stream()
                    .filter(policy -> !policy.transactional())
                    .forEach(
                        policy ->
                            failures
                                .computeIfAbsent(policy.target(), target -> new ArrayList<>())
                                .add(
                                    new Health.Trouble(
                                        time,
                                        "the update policy of " + policy.target() + " failed",
                                        (details.isBlank() ? "" : Words.sentence(details) + " ")
                                            + BACKFILL))));
  }

  /** Takes the time of each table's newest rows. */
  Health of(String target, Function<String, Optional<Instant>> newest, Instant now) {
    Instant missed =
        policies.stream()
            .filter(policy -> policy.target().equals(target) && !policy.enabled())
            .flatMap(policy -> newest.apply(policy.source()).stream())
            .max(Comparator.naturalOrder())
            .orElse(null);
    Health.Trouble halted =
        policies.stream()
            .filter(policy -> policy.target().equals(target) && !policy.enabled())
            .findFirst()
            .map(
                policy ->
                    new Health.Trouble(
                        now,
                        "the update policy of " + target + " was found disabled",
                        "Enable it, and backfill the rows from "
                            + policy.source()
                            + " that it missed."))
            .orElse(null);
    return new Health(halted, failures.getOrDefault(target, List.of()), null, missed, null);
  }

  /** Why it is not known whether a target lacks rows. */
  @Nullable String doubtOf(String target) {
    return policies.stream()
            .anyMatch(policy -> policy.target().equals(target) && !policy.transactional())
        ? unread
        : null;
  }
}
