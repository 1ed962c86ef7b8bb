package io.freshet.connector.yaml;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers a config's mistakes, so that one run reports them all. */
final class Mistakes {
  private static final int LISTED = 50;

  private final Map<String, Integer> lines = new LinkedHashMap<>();

  void add(ConfigException mistake) {
    lines.putIfAbsent(requireNonNull(mistake.getMessage()), mistake.line());
  }

  /**
   * Notes a mistake in place of throwing it. The caller goes on with a stand-in, which no one will
   * use.
   */
  <T> Optional<T> attempt(Supplier<@Nullable T> read) {
    try {
      return Optional.ofNullable(read.get());
    } catch (ConfigException e) {
      add(e);
      return Optional.empty();
    }
  }

  int count() {
    return lines.size();
  }

  /** One line for each, in the order of the file. */
  String report() {
    String listed =
        lines.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .limit(LISTED)
            .map(Map.Entry::getKey)
            .collect(Collectors.joining("\n"));
    return lines.size() > LISTED
        ? listed + "\nThere are " + (lines.size() - LISTED) + " more."
        : listed;
  }
}
