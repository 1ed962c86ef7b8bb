package io.freshet.core.service.doctor;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.MarkerConfig;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.service.doctor.Finding.Check;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * Tries what publishing a marker relies on, outside the watched folder, so that no refresh starts.
 */
final class MarkerTrial {
  private MarkerTrial() {}

  static Finding run(GateConfig gate, Period period, OpenLakes lakes) {
    MarkerConfig marker = gate.marker();
    String place = marker.lake().name() + ":" + marker.pathTemplate();
    if (gate.shadow()) {
      return Finding.ok(
          Check.MARKER,
          gate.name(),
          "It is a shadow gate, so nothing is written to " + place + ".");
    }
    if (!marker.hasOwnFolder()) {
      return Finding.warning(
          Check.MARKER,
          gate.name(),
          "Writing was not tried, because a trial file would lie beside "
              + place
              + ". Give the marker a folder of its own.");
    }
    LakeFiles files = lakes.files(marker.lake().name());
    try {
      return obstacle(marker, period, files)
          .or(() -> overwrites(marker, files))
          .map(problem -> Finding.failed(Check.MARKER, gate.name(), problem))
          .orElseGet(
              () ->
                  Finding.ok(
                      Check.MARKER,
                      gate.name(),
                      "The lake takes files by %s, for %s."
                          .formatted(Words.wire(marker.publish()), place)));
    } catch (StorageException e) {
      return Finding.failed(Check.MARKER, gate.name(), e.getMessage());
    }
  }

  private static Optional<String> obstacle(MarkerConfig marker, Period period, LakeFiles files) {
    String path = marker.path(period);
    String lakehouse = TableLayout.lakehouseOf(path);
    if (marker.lake().isWorkspace() && !lakehouse.isEmpty() && !files.isFolder(lakehouse)) {
      return Optional.of(
          "The workspace has no "
              + lakehouse
              + ". Start the marker's path with a lakehouse that it has.");
    }
    for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      if (files.stat(path.substring(0, slash)).isPresent()) {
        return Optional.of(
            path.substring(0, slash)
                + " is a file, and the marker needs a folder there. Move it away.");
      }
    }
    return Optional.empty();
  }

  /** Publishes a file twice. A marker appears once only because storage refuses the second time. */
  private static Optional<String> overwrites(MarkerConfig marker, LakeFiles files) {
    String trial = marker.stagingFolder() + "/" + UUID.randomUUID();
    String staged = trial + ".trial";
    String target = trial + ".published";
    boolean renames = marker.publish() == MarkerConfig.Publish.RENAME;
    BooleanSupplier publish =
        () -> {
          boolean created = files.createIfAbsent(renames ? staged : target, new byte[0]);
          return renames ? files.renameIfAbsent(staged, target) == LakeFiles.Renamed.DONE : created;
        };
    boolean once = publish.getAsBoolean();
    boolean twice = once && publish.getAsBoolean();
    files.delete(staged);
    files.delete(target);
    return twice
        ? Optional.of(
            "The lake let a "
                + Words.wire(marker.publish())
                + " replace a file that was there, so a marker could be signalled twice. Set the"
                + " gate's publish to "
                + (renames ? "put" : "rename")
                + ", or put the marker in another lake.")
        : Optional.empty();
  }
}
