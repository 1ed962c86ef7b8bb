package io.freshet.connector.yaml;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A map in the config whose keys have been checked. */
record Section(Setting setting, Map<String, Setting> entries) {
  Optional<Setting> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  <T> Optional<T> get(String key, Function<String, T> parse) {
    return get(key).map(value -> value.as(parse));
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
    return items(key).stream().map(Setting::text).distinct().toList();
  }

  Map<String, Setting> named(String key) {
    return get(key).map(Setting::entries).orElse(Map.of());
  }

  boolean flag(String key) {
    return get(key, Values::flag).orElse(false);
  }
}
