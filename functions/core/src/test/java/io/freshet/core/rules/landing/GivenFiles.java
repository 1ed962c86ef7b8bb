package io.freshet.core.rules.landing;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.Effect;
import io.freshet.core.model.facts.FileChanges;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log whose commits name their files, such as {@code append +a:10; delete -a +b:4}. Version
 * 1 is at 01:00 on 3 March, version 2 at 02:00, and so on.
 *
 * <ul>
 *   <li>{@code +a:10} adds a file of 10 rows, and {@code +a:?} one with no count. {@code +a:10@2}
 *       puts it in the partition of 2 March.
 *   <li>{@code -a} removes a file. {@code ~a:4} leaves 4 rows in it, as a deletion vector or a
 *       RESTORE does.
 *   <li>{@code rows=5} is the writer's count of inserted and updated rows, {@code to=2} the version
 *       that a RESTORE names, and {@code more=90} the rows in new files outside the sample.
 *   <li>{@code yesterday} and {@code tomorrow} move the commit by a day. {@code old} stores it as
 *       an earlier release did, without its effect.
 * </ul>
 */
final class GivenFiles {
  static final Window WINDOW =
      BusinessCalendar.everyDay(ZoneOffset.UTC).window(LocalDate.of(2026, 3, 3));
  static final DayPartition TODAY =
      new DayPartition(DayPartition.Kind.VALUE, List.of("day"), WINDOW.date(), ZoneOffset.UTC);
  private static final Pattern FILE = Pattern.compile("([-+~])(\\w+)(?::(\\d+|\\?))?(?:@(\\d))?");

  final List<Commit> commits = new ArrayList<>();
  private final Map<Long, FileChanges> files = new HashMap<>();

  GivenFiles(String log) {
    for (String step : log.split(";")) {
      add(commits.size() + 1, List.of(step.strip().split(" +")));
    }
  }

  /** Applies a rule as a gate does, with the files of only those commits that the rule asks for. */
  Landing landing(LandingRule rule) {
    Map<Long, FileChanges> asked = new HashMap<>();
    rule.needingFiles(commits)
        .forEach(commit -> asked.put(commit.version(), files.get(commit.version())));
    return rule.apply(commits, asked, List.of(), Instant.MAX);
  }

  Landing landingWithEveryFile(LandingRule rule) {
    return rule.apply(commits, files, List.of(), Instant.MAX);
  }

  private void add(long version, List<String> words) {
    List<FileChanges.Added> added = new ArrayList<>();
    List<Commit.Partition> partitions = new ArrayList<>();
    Map<Long, Long> earlier = new LinkedHashMap<>();
    Long rows = requireNonNullElse(option(words, "more"), 0L);
    for (Matcher file : words.stream().map(FILE::matcher).filter(Matcher::matches).toList()) {
      long hash = file.group(2).hashCode();
      Long count =
          "?".equals(file.group(3)) ? null : Long.valueOf(requireNonNullElse(file.group(3), "0"));
      int day = Integer.parseInt(requireNonNullElse(file.group(4), "0"));
      boolean isNew = file.group(1).equals("+");
      if (isNew) {
        List<Integer> positions = day == 0 ? List.of() : List.of(partitions.size());
        added.add(new FileChanges.Added(hash, FileChanges.orUncounted(count), day, positions));
        rows = rows == null || count == null ? null : Long.valueOf(rows + count);
      } else {
        earlier.put(hash, count);
      }
      if (day > 0) {
        partitions.add(
            new Commit.Partition(
                "day", LocalDate.of(2026, 3, day), isNew ? count : Long.valueOf(0), null));
      }
    }
    String verb = words.get(0);
    Effect effect = effect(words, rows, added.size(), earlier.size());
    Instant time =
        WINDOW
            .start()
            .plus(
                Duration.ofHours(
                    version
                        + (words.contains("tomorrow")
                            ? 24
                            : words.contains("yesterday") ? -24 : 0)));
    boolean isData = !verb.equals("optimize") && effect.filesAdded() + effect.filesRemoved() > 0;
    Commit.Kind otherwise =
        verb.equals("optimize") ? Commit.Kind.MAINTENANCE : Commit.Kind.EMPTY_WRITE;
    commits.add(
        new Commit(
            version,
            time,
            isData ? Commit.Kind.DATA : otherwise,
            operation(verb),
            isData && !added.isEmpty(),
            isData && !earlier.isEmpty(),
            verb.equals("create"),
            rows,
            null,
            partitions,
            null,
            false,
            null,
            words.contains("old") ? null : effect,
            null));
    files.put(
        version,
        new FileChanges(
            1,
            time,
            effect,
            rows,
            partitions,
            added,
            option(words, "more") == null,
            earlier,
            null));
  }

  private static Effect effect(List<String> words, @Nullable Long rows, int added, int removed) {
    String verb = words.get(0);
    Long metric = option(words, "rows");
    return new Effect(
        metric == null ? rows : metric,
        removed > 0,
        List.of("merge", "update", "delete", "optimize").contains(verb),
        List.of("overwrite", "truncate", "create").contains(verb),
        false,
        added,
        removed,
        option(words, "to"),
        null,
        words.contains("instants"),
        null);
  }

  private static @Nullable Long option(List<String> words, String name) {
    return words.stream()
        .filter(word -> word.startsWith(name + "="))
        .map(word -> Long.valueOf(word.substring(name.length() + 1)))
        .findFirst()
        .orElse(null);
  }

  private static String operation(String verb) {
    return switch (verb) {
      case "append", "replace", "overwrite" -> "WRITE";
      case "create" -> "CREATE OR REPLACE TABLE";
      default -> verb.toUpperCase(Locale.ROOT);
    };
  }
}
