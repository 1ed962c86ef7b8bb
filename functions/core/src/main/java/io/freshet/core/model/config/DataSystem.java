package io.freshet.core.model.config;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.DailyHours;
import io.freshet.core.model.common.Glob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lake or a platform. Its name starts the id of each of its assets. */
public interface DataSystem {
  String name();

  List<Glob> exclude();

  /** When it is expected to be unreadable. */
  @Nullable DailyHours pausedBetween();

  /** "lake" or "platform", for messages. */
  String noun();

  default boolean excludes(String id) {
    return matchesInside(exclude(), id);
  }

  /** Whether a pattern matches the id, with or without its first part. */
  static boolean matchesInside(List<Glob> patterns, String id) {
    if (patterns.isEmpty()) {
      return false;
    }
    List<String> parts = AssetIds.split(id);
    String inside = AssetIds.join(parts.subList(1, parts.size()));
    return patterns.stream().anyMatch(glob -> glob.matches(id) || glob.matches(inside));
  }
}
