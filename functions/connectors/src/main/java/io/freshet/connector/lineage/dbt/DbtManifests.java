package io.freshet.connector.lineage.dbt;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.facts.DbtRelation;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Manifests;
import io.freshet.core.port.OpenLakes;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reads dbt's manifests from a lake, or from this machine. */
public record DbtManifests(OpenLakes lakes, SignIn signIn) implements Manifests {
  private static final long MOST_BYTES = 1L << 30;

  private record File(LakeFiles files, String path) {}

  @Override
  public String tagOf(ManifestConfig manifest) {
    File file = fileOf(manifest);
    return file.files().stat(file.path()).orElseThrow(DbtManifests::missing).tag();
  }

  @Override
  public List<DbtRelation> read(ManifestConfig manifest) {
    File file = fileOf(manifest);
    try (LakeFiles.Content content =
        file.files().open(file.path(), 0).orElseThrow(DbtManifests::missing)) {
      if (content.info().size() > MOST_BYTES) {
        throw new FreshetException("It is over the limit of 1 GiB. Split the project.");
      }
      return ProjectGraph.relations(manifest.key(), ManifestParser.parse(content.bytes()));
    } catch (JsonProcessingException | CharConversionException e) {
      throw new FreshetException(
          "It is cut off, or is not valid JSON. Write it again with dbt parse.", e);
    } catch (IOException e) {
      throw StorageException.unavailable("Reading it broke off. The next pass tries again.", e);
    }
  }

  private File fileOf(ManifestConfig manifest) {
    if (manifest.heldIn() != null) {
      return new File(lakes.files(manifest.heldIn().name()), manifest.path());
    }
    Path path = Path.of(manifest.path());
    Path root = requireNonNull(path.getRoot());
    return new File(
        Lakes.open(LakeAddress.folder(root.toString()), null, signIn),
        root.relativize(path).toString());
  }

  private static FreshetException missing() {
    return new FreshetException(
        "There is no such file. Check its path under lineage in the config, or write it with dbt"
            + " parse.");
  }
}
