package io.freshet.core.service.tracking;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.facts.LearnedLineage;
import io.freshet.core.port.Manifests;
import io.freshet.core.store.ManifestStore;
import java.time.InstantSource;

/**
 * Reads each dbt manifest again when it has changed. One that cannot be read leaves the last good
 * one in use.
 */
public record ManifestTracker(
    Config config, Manifests files, ManifestStore store, InstantSource clock) {
  public void run() {
    config.manifests().forEach(this::track);
  }

  private void track(ManifestConfig manifest) {
    LearnedLineage.ManifestStatus known =
        store.statuses().get(manifest.key()).orElse(LearnedLineage.ManifestStatus.NEVER);
    LearnedLineage.ManifestStatus next = read(manifest, known);
    if (!next.equals(known)) {
      store.statuses().put(manifest.key(), next);
    }
  }

  private LearnedLineage.ManifestStatus read(
      ManifestConfig manifest, LearnedLineage.ManifestStatus known) {
    String tag = "";
    try {
      tag = files.tagOf(manifest);
      if (tag.equals(known.tag())) {
        return known;
      }
      store.replace(manifest.key(), files.read(manifest));
      return new LearnedLineage.ManifestStatus(tag, clock.instant(), null);
    } catch (FreshetException e) {
      // Storage may work at the next pass, but a broken file stays broken until it changes.
      return new LearnedLineage.ManifestStatus(
          e instanceof StorageException ? "" : tag, known.readAt(), Words.storable(e.getMessage()));
    }
  }
}
