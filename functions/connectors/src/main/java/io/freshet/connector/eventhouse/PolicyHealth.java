package io.freshet.connector.eventhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.RestClient;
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

  /** Kusto records this error against a policy's source, and the others against its target. */
  private static final String OF_SOURCE = "UpdatePolicy_IngestionError";

  private final List<UpdatePolicy> policies;
  private final Map<String, List<Health.Trouble>> failures = new HashMap<>();
  private @Nullable String unread;

  /** A database can have several names. In Fabric, one of them is a GUID. */
  PolicyHealth(KustoApi api, Set<String> databaseNames, List<UpdatePolicy> policies) {
    this.policies = policies;
    if (policies.stream().allMatch(UpdatePolicy::transactional)) {
      return;
    }
    List<JsonNode> batched =
        RestClient.unlessRefused(
            () ->
                api.show(
                    "ingestion failures | where OriginatesFromUpdatePolicy or ErrorCode startswith"
                        + " 'UpdatePolicy' or Details contains 'update policy'"),
            cause -> {
              unread = UNREAD + cause;
              return List.of();
            });
    // A cluster with streaming ingestion off refuses this command, and has no such failures.
    List<JsonNode> streamed =
        RestClient.unlessRefused(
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
                        .anyMatch(AnswerFields.text(row, "Database")::equalsIgnoreCase))
        .forEach(this::addFailure);
  }

  private void addFailure(JsonNode row) {
    String table = AnswerFields.text(row, "Table");
    String details = AnswerFields.text(row, "Details");
    String code = AnswerFields.text(row, "ErrorCode");
    if (!AnswerFields.flag(row, "OriginatesFromUpdatePolicy")
        && !code.startsWith("UpdatePolicy")
        && !details.toLowerCase(Locale.ROOT).contains("update policy")) {
      return;
    }
    List<UpdatePolicy> into = policiesInto(table);
    if (code.equals("UpdatePolicy_FailedDescendantTransaction") && into.isEmpty()) {
      // The source rolled these rows back, so no target lacks them.
      return;
    }

    List<UpdatePolicy> from =
        policies.stream().filter(policy -> policy.source().equals(table)).toList();
    List<UpdatePolicy> named =
        from.stream().filter(policy -> mentions(details, policy.target())).toList();
    List<UpdatePolicy> suspects =
        !named.isEmpty()
            ? named
            : into.isEmpty() || (code.equals(OF_SOURCE) && !from.isEmpty()) ? from : into;
    Optional<Instant> time =
        AnswerFields.time(row, "FailedOn").or(() -> AnswerFields.time(row, "LastFailureOn"));
    String fix = (details.isBlank() ? "" : Words.sentence(details) + " ") + BACKFILL;
    for (UpdatePolicy policy : suspects) {
      if (time.isPresent() && !policy.transactional()) {
        String what = "the update policy of " + policy.target() + " failed";
        failures
            .computeIfAbsent(policy.target(), target -> new ArrayList<>())
            .add(new Health.Trouble(time.get(), what, fix));
      }
    }
  }

  private static boolean mentions(String text, String table) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(table) + "(?!\\w)").matcher(text).find();
  }

  List<UpdatePolicy> policiesInto(String target) {
    return policies.stream().filter(policy -> policy.target().equals(target)).toList();
  }

  /** {@code newest} gives the time of a table's newest rows. */
  Health of(String target, Function<String, Optional<Instant>> newest, Instant now) {
    List<String> cutOff =
        policiesInto(target).stream()
            .filter(policy -> !policy.enabled())
            .map(UpdatePolicy::source)
            .toList();
    Instant missed =
        cutOff.stream()
            .flatMap(source -> newest.apply(source).stream())
            .max(Comparator.naturalOrder())
            .orElse(null);
    Health.Trouble halted =
        cutOff.isEmpty()
            ? null
            : new Health.Trouble(
                now,
                "the update policy of " + target + " was found disabled",
                "Enable it, and backfill the rows from " + cutOff.get(0) + " that it missed.");
    return new Health(halted, failures.getOrDefault(target, List.of()), null, missed, null);
  }

  /** Why it is not known whether a target lacks rows. */
  @Nullable String doubtOf(String target) {
    return policiesInto(target).stream().allMatch(UpdatePolicy::transactional) ? null : unread;
  }
}
