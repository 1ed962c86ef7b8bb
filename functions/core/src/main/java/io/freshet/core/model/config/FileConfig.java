package io.freshet.core.model.config;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Words;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One entry of {@code files}: a file that is dropped into a lake.
 *
 * @param template its path from the lake's root. It can have {@code {date}} or {@code
 *     {date:FORMAT}} anywhere, and {@code *} in its last part.
 */
public record FileConfig(String name, LakeConfig lake, String template) {
  /** The name of the platform that holds the files. */
  public static final String FILES = "files";

  private static final Pattern DATE = Pattern.compile("\\{date(?::([^{}]*))?}");
  private static final Pattern FORMAT = Pattern.compile("(yyyy|yy|MM?|dd?|[-_./ ])+");

  /** Writers give a file such a name until it is whole, or keep such a file beside it. */
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?is)([._~].*|.*\\.(tmp|temp|part|partial|filepart|crdownload|inprogress|_COPYING_))");

  public FileConfig {
    String path = Words.quote(template);
    List<String> formats =
        DATE.matcher(template)
            .results()
            .map(found -> requireNonNullElse(found.group(1), "yyyy-MM-dd"))
            .toList();
    if (formats.stream()
        .anyMatch(
            format ->
                !FORMAT.matcher(format).matches()
                    || format.matches(".*(MMM|ddd|y{5}|(?<!y)y{3}(?!y)).*"))) {
      throw new FreshetException(
          path
              + " has a date in a form that is not known. Use yyyy, MM and dd, in that letter case,"
              + " like {date:yyyyMMdd}.");
    }
    if (!formats.isEmpty() && isAmbiguous(template, String.join("", formats).contains("d"))) {
      throw new FreshetException(
          path
              + " could take another date's file for this one's. Give the year, and MM and dd in"
              + " full, like {date:yyyyMMdd}.");
    }
    String plain = DATE.matcher(template).replaceAll("0");
    if (plain.matches("(?s).*[{}].*")) {
      throw new FreshetException(
          path + " has a placeholder that is not known. Use {date}, or one like {date:yyyyMMdd}.");
    }
    if (Stream.of(plain.split("/", -1))
        .anyMatch(part -> part.matches("\\.*|(?s).*[\\\\\\p{Cntrl}].*"))) {
      throw new FreshetException(
          path
              + " is not the path of a file inside the lake. Write it like"
              + " Files/drop/fx_{date}*.csv, without '..'.");
    }
    if (plain.matches("(?s).*\\*.*/.*") || plain.contains("?")) {
      throw new FreshetException(
          path + " has a wildcard that is not known. Use *, and only in the file's own name.");
    }
  }

  public String id() {
    return AssetIds.of(FILES, List.of(name));
  }

  /** Whether an id or a pattern, as a person typed it, takes it in. */
  public boolean isNamedBy(String typed) {
    return new Glob(AssetIds.canonical(typed)).matches(id());
  }

  /** Whether a file's path says which date it is for. */
  public boolean isDated() {
    return DATE.matcher(template).find();
  }

  /** The path, or the pattern, of a date's file. */
  public String pathOn(LocalDate date) {
    return pathOn(template, date);
  }

  /**
   * Tries the dates that look alike without a year, a month or leading zeros. A path with no day is
   * for a whole month.
   */
  private static boolean isAmbiguous(String template, boolean hasDay) {
    List<String> paths =
        Stream.of("2001-01-01", "2001-10-01", "2001-11-01", "2002-01-01", "2001-01-11")
            .limit(hasDay ? 5 : 4)
            .map(date -> pathOn(template, LocalDate.parse(date)))
            .toList();
    return paths.stream()
        .anyMatch(path -> paths.stream().filter(new Glob(path)::matches).count() > 1);
  }

  private static String pathOn(String template, LocalDate date) {
    return DATE.matcher(template)
        .replaceAll(
            found ->
                found.group(1) == null
                    ? date.toString()
                    : DateTimeFormatter.ofPattern(found.group(1), Locale.ROOT).format(date));
  }

  /**
   * Tells the names of whole files that the last part of a path stands for. Letter case counts, as
   * it does in storage.
   */
  public static Predicate<String> namesFitting(String pattern) {
    Predicate<String> fits = Pattern.compile(wildcards(pattern), Pattern.DOTALL).asMatchPredicate();
    return UNFINISHED.matcher(pattern).matches()
        ? fits
        : fits.and(UNFINISHED.asMatchPredicate().negate());
  }

  /** Whether a path in its lake may be its file, for any date. */
  public boolean mayBeAt(String path) {
    return new Glob(DATE.matcher(template).replaceAll("*")).matches(path);
  }

  private static String wildcards(String pattern) {
    return Stream.of(pattern.split("\\*+", -1))
        .map(Pattern::quote)
        .collect(Collectors.joining(".*"));
  }

  @Override
  public String toString() {
    return lake.name() + ":" + template;
  }
}
