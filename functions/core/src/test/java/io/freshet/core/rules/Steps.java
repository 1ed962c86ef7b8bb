package io.freshet.core.rules;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Effect;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads times and commits from short texts, so that a row of a test's table can hold a whole log.
 *
 * <p>A step is a verb, a time and any options: {@code load 01:00}, {@code overwrite 03-02 23:00
 * rows=5 took=10m} or {@code restore 04:00 to=2}. The verbs are {@code create}, {@code load},
 * {@code overwrite}, {@code merge}, {@code update}, {@code empty} (a write with no rows), {@code
 * delete}, {@code truncate}, {@code restore} and {@code optimize}.
 */
public final class Steps {
  private Steps() {}

  /** A UTC time in 2026, such as {@code 03-02 23:00}. A bare time is on Tuesday 3 March. */
  public static Instant at(String time) {
    String dated = time.contains(" ") ? time : "03-03 " + time;
    return Instant.parse("2026-" + dated.replace(' ', 'T') + (dated.length() > 11 ? "Z" : ":00Z"));
  }

  /** The same, or null for an empty cell of a test's table. */
  public static @Nullable Instant atOrNull(@Nullable String time) {
    return time == null ? null : at(time);
  }

  /** A span such as {@code 10m} or {@code 1h30m}. */
  public static Duration span(String text) {
    return Duration.parse("PT" + text);
  }

  /**
   * The commits of steps that commas or semicolons separate. Version 0 creates the table on 1
   * January, unless the first step is a {@code create}.
   */
  public static List<Commit> commits(String steps) {
    List<Commit> commits = new ArrayList<>();
    for (String step :
        ((steps.startsWith("create") ? "" : "create 01-01 00:00,") + steps).split("[,;]")) {
      commits.add(commit(commits.size(), step));
    }
    return commits;
  }

  /** The commit of one step. A load has 10 rows unless the step says otherwise. */
  public static Commit commit(long version, String step) {
    List<String> words = new ArrayList<>(List.of(step.strip().split(" +")));
    String verb = words.remove(0);
    Map<String, String> options = new HashMap<>();
    while (words.get(words.size() - 1).contains("=")) {
      String[] option = words.remove(words.size() - 1).split("=");
      options.put(option[0], option[1]);
    }
    boolean loads = List.of("load", "overwrite", "merge", "update").contains(verb);
    boolean adds = loads || verb.equals("restore");
    boolean removes = !List.of("create", "load", "empty", "optimize").contains(verb);
    long rows = loads ? Long.parseLong(options.getOrDefault("rows", "10")) : 0;
    Commit.Kind withoutFiles =
        verb.equals("optimize") ? Commit.Kind.MAINTENANCE : Commit.Kind.EMPTY_WRITE;
    Effect effect =
        new Effect(
            rows,
            removes,
            verb.equals("merge") || verb.equals("update"),
            List.of("create", "overwrite", "truncate").contains(verb),
            false,
            adds ? 1 : 0,
            removes ? 1 : 0,
            options.containsKey("to") ? Long.valueOf(options.get("to")) : null,
            null,
            false,
            null);
    return new Commit(
        version,
        at(String.join(" ", words)),
        adds || removes ? Commit.Kind.DATA : withoutFiles,
        operation(verb),
        adds,
        removes,
        verb.equals("create"),
        rows,
        null,
        List.of(),
        options.containsKey("took") ? span(options.get("took")).toMillis() : null,
        false,
        null,
        effect,
        null);
  }

  private static String operation(String verb) {
    return switch (verb) {
      case "create" -> "CREATE TABLE";
      case "load", "overwrite", "empty" -> "WRITE";
      case "merge", "update", "delete", "truncate", "restore", "optimize" ->
          verb.toUpperCase(Locale.ROOT);
      default -> throw new IllegalArgumentException("No step is called " + verb);
    };
  }
}
