package io.freshet.connector.yaml;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A map in the config whose keys have been checked. */
record Section(Setting setting, Map<String, Setting> entries) {
  Optional<Setting> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  /** A value that has a mistake is noted, and counts as absent. */
  <T> Optional<T> get(String key, Function<String, T> parse) {
    return read(key, value -> value.as(parse));
  }

  /** The same for a value that need not be a single one. */
  <T> Optional<T> read(String key, Function<Setting, T> reader) {
    return get(key).flatMap(value -> setting.mistakes().attempt(() -> reader.apply(value)));
  }

  Optional<String> text(String key) {
    return read(key, Setting::text);
  }

  /** Reads a list's items, and leaves out those that have a mistake. */
  <T> List<T> each(String key, Function<Setting, T> reader) {
    return items(key).stream()
        .flatMap(item -> setting.mistakes().attempt(() -> reader.apply(item)).stream())
        .toList();
  }

  /** Reads a map's entries, and goes on after one that has a mistake. */
  void forEach(String key, BiConsumer<String, Setting> reader) {
    named(key)
        .forEach(
            (name, value) ->
                setting
                    .mistakes()
                    .attempt(
                        () -> {
                          reader.accept(name, value);
                          return name;
                        }));
  }

  /** A value that must be there. A mistake is noted, and the stand-in returned. */
  <T> T require(String key, String example, Function<Setting, T> reader, T standIn) {
    return setting.mistakes().attempt(() -> reader.apply(require(key, example))).orElse(standIn);
  }

  void report(String key, String problem) {
    setting.mistakes().add(error(key, problem));
  }

  Setting require(String key, String example) {
    return get(key)
        .filter(value -> !value.isBlank())
        .orElseThrow(
            () -> setting.error(key + " is missing. Add it, like '" + key + ": " + example + "'."));
  }

  /** An error at the key's line or, if the key is absent, at the section's. */
  ConfigException error(String key, String problem) {
    return get(key).orElse(setting).error(problem);
  }

  List<Setting> items(String key) {
    return get(key).map(Setting::items).orElse(List.of());
  }

  List<String> texts(String key) {
    return each(key, Setting::text).stream().distinct().toList();
  }

  Map<String, Setting> named(String key) {
    return read(key, Setting::entries).orElse(Map.of());
  }

  boolean flag(String key) {
    return get(key, Values::flag).orElse(false);
  }
}
