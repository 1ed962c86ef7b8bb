package io.freshet.bench;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A lake whose logs are made from its plan at each read, because millions of files would not fit on
 * a disk. Everything else, such as the markers, is in the lakehouse's real folder.
 */
final class GeneratedFiles implements LakeFiles {
  private static final String PREFIX = Lakehouse.TABLES + "/";
  private static final String LOG = "_delta_log";

  @SuppressWarnings("ArrayRecordComponent") // No file is compared or changed.
  private record File(byte[] bytes, long modified) {
    FileInfo info() {
      return new FileInfo(
          bytes.length, Instant.ofEpochMilli(modified), bytes.length + " " + modified);
    }
  }

  /** A path in a table's folder, which is empty for the folder itself. */
  private record Inside(PlannedLog log, String path) {}

  private final LakePlan plan;
  private final LakeFiles real;

  /** A reader opens a checkpoint several times, and making one is slow. */
  private final Map<String, byte[]> checkpoints = new ConcurrentHashMap<>();

  GeneratedFiles(Lakehouse lake) throws IOException {
    plan = lake.plan();
    Files.createDirectories(lake.tables());
    real = realFilesIn(lake.folder());
  }

  static LakeFiles realFilesIn(Path folder) {
    return Lakes.open(LakeAddress.folder(folder.toString()), null, SignIn.of(Map.of()));
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return path.startsWith(PREFIX) ? file(path).map(File::info) : real.stat(path);
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    if (!path.startsWith(PREFIX)) {
      return real.open(path, offset);
    }
    return file(path)
        .map(
            file -> {
              int from = (int) Math.min(offset, file.bytes.length);
              return new Content(
                  file.info(),
                  new ByteArrayInputStream(file.bytes, from, file.bytes.length - from));
            });
  }

  @Override
  public boolean isFolder(String path) {
    return path.startsWith(PREFIX)
        ? inside(path).filter(at -> at.path.isEmpty() || at.path.equals(LOG)).isPresent()
        : real.isFolder(path);
  }

  @Override
  public List<Entry> list(String folder, String from) {
    Stream<Entry> entries;
    if (folder.equals(Lakehouse.TABLES)) {
      entries = plan.assets().stream().map(PlannedAsset::name).sorted().map(GeneratedFiles::folder);
    } else if (folder.startsWith(PREFIX)) {
      entries = inside(folder).stream().flatMap(GeneratedFiles::children);
    } else {
      return real.list(folder, from);
    }
    return entries.filter(entry -> entry.name().compareTo(from) >= 0).toList();
  }

  private static Stream<Entry> children(Inside at) {
    return switch (at.path) {
      case "" -> Stream.of(folder(LOG));
      case LOG -> at.log.names().stream().map(name -> new Entry(name, false));
      default -> Stream.empty();
    };
  }

  private static Entry folder(String name) {
    return new Entry(name, true);
  }

  private Optional<Inside> inside(String path) {
    String[] parts = path.substring(PREFIX.length()).split("/", 2);
    return plan.named(parts[0])
        .map(asset -> new Inside(new PlannedLog(asset), parts.length == 2 ? parts[1] : ""));
  }

  private Optional<File> file(String path) {
    return inside(path)
        .filter(at -> at.path.startsWith(LOG + "/"))
        .flatMap(at -> logFile(at.log, at.path.substring(LOG.length() + 1)));
  }

  private Optional<File> logFile(PlannedLog log, String name) {
    PlannedAsset asset = log.asset();
    if (name.equals(PlannedLog.HINT) && log.lastCheckpoint() > 0) {
      return Optional.of(new File(log.hint(), asset.timeOf(log.lastCheckpoint())));
    }
    int dot = name.indexOf('.');
    if (dot != PlannedLog.VERSION_DIGITS || Long.parseLong(name, 0, dot, 10) > asset.head()) {
      return Optional.empty();
    }
    int version = Integer.parseInt(name, 0, dot, 10);
    String ending = name.substring(dot);
    if (ending.equals(PlannedLog.COMMIT)) {
      return Optional.of(new File(log.commit(version), asset.timeOf(version)));
    }
    if (ending.equals(PlannedLog.CHECKPOINT) && log.hasCheckpoint(version)) {
      byte[] bytes =
          checkpoints.computeIfAbsent(
              asset.name() + name, key -> ParquetCheckpoints.of(log, version));
      return Optional.of(new File(bytes, asset.timeOf(version)));
    }
    return Optional.empty();
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return real.createIfAbsent(path, content);
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    return real.renameIfAbsent(from, to);
  }

  @Override
  public void delete(String path) {
    real.delete(path);
  }
}
