package io.freshet.core.port;

import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.facts.DbtRelation;
import java.util.List;

/**
 * Reads dbt's manifests. Each method throws a {@link FreshetException} that says what is wrong with
 * the file.
 */
public interface Manifests {
  /** A text that changes whenever the file does. */
  String tagOf(ManifestConfig manifest);

  /** The relations that hold rows, each after those that it is built from. */
  List<DbtRelation> read(ManifestConfig manifest);
}
