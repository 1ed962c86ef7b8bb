package io.freshet.core.service.tracking;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.StorageEvent;
import io.freshet.core.model.facts.LakeLinks;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Finds the tables that storage events are about: in the lake that holds the file, and in each lake
 * with a shortcut to it.
 */
public final class HintFinder {
  /** A lake's links seldom change, and an event should not pay a state call to learn them. */
  private static final Duration LINKS_KEPT = Duration.ofMinutes(1);

  private final Map<String, Map.Entry<Instant, LakeLinks>> links = new ConcurrentHashMap<>();

  private final Config config;
  private final FactStore facts;
  private final InstantSource clock;

  public HintFinder(Config config, FactStore facts, InstantSource clock) {
    this.config = config;
    this.facts = facts;
    this.clock = clock;
  }

  public List<Hint> hintsIn(List<StorageEvent> changes) {
    return changes.stream()
        .filter(Hint::mayComeFrom)
        .flatMap(change -> config.lakes().stream().flatMap(lake -> hintsIn(change, lake)))
        .toList();
  }

  private Stream<Hint> hintsIn(StorageEvent change, LakeConfig lake) {
    return pathsOf(change, lake).flatMap(path -> Hint.of(lake, change.type(), path).stream());
  }

  private Stream<String> pathsOf(StorageEvent change, LakeConfig lake) {
    LakeLinks own = linksOf(lake);
    return Stream.concat(own.namesWith(lake).stream(), own.shortcuts().stream())
        .flatMap(link -> link.pathOf(change.account(), change.container(), change.path()).stream())
        .distinct();
  }

  /** The entries of {@code files} that the changes may have brought a file for. */
  public List<FileConfig> filesIn(List<StorageEvent> changes) {
    return config.files().stream()
        .filter(
            file ->
                changes.stream()
                    .filter(change -> change.type() == StorageEvent.Type.FILE_PUBLISHED)
                    .flatMap(change -> pathsOf(change, file.lake()))
                    .anyMatch(file::mayBeAt))
        .toList();
  }

  LakeLinks linksOf(LakeConfig lake) {
    if (config.fabric().addressOf(lake).isEmpty()) {
      return LakeLinks.NONE;
    }
    Instant now = clock.instant();
    Map.Entry<Instant, LakeLinks> known = links.get(lake.name());
    if (known == null
        || now.isAfter(known.getKey().plus(LINKS_KEPT))
        || known.getValue().equals(LakeLinks.NONE)) {
      known = Map.entry(now, facts.fabricInfo().get(lake.name()).links());
      links.put(lake.name(), known);
    }
    return known.getValue();
  }
}
