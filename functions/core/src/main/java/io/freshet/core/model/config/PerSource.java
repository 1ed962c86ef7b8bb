package io.freshet.core.model.config;

import io.freshet.core.model.common.Glob;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A gate's setting that can differ by source. Keys are ids or patterns; the last match wins. */
public record PerSource<T>(List<Map.Entry<Glob, T>> entries) {
  public static <T> PerSource<T> none() {
    return new PerSource<>(List.of());
  }

  public static <T> PerSource<T> all(T value) {
    return new PerSource<>(List.of(Map.entry(new Glob("*"), value)));
  }

  public Optional<T> of(String id) {
    return entries.stream()
        .filter(entry -> entry.getKey().matches(id))
        .map(Map.Entry::getValue)
        .reduce((first, last) -> last);
  }

  public List<Glob> keys() {
    return entries.stream().map(Map.Entry::getKey).toList();
  }
}
