package io.freshet.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files of one {@code _delta_log}. */
record LogFolder(LakeFiles files, String path, Instant now) {
  private static final int MAX_HINT_BYTES = 1 << 16;
  private static final Pattern HINT = Pattern.compile("\"version\"\\s*:\\s*(\\d{1,18})\\s*[,}]");

  /** The result of reading a commit file. */
  sealed interface Read permits Parsed, Malformed, Absent {}

  /** The file is a whole commit. */
  record Parsed(Commit commit, Actions actions, FileInfo file) implements Read {
    LogFacts.Head asHead() {
      return new LogFacts.Head(commit.version(), commitName(commit.version()), file.tag());
    }
  }

  /** The file is not a commit, or not yet. */
  record Malformed(boolean cutOff, FileInfo file) implements Read {}

  /** There is no such file. */
  record Absent() implements Read {}

  static LogFolder of(LakeFiles files, String table, Instant now) {
    return new LogFolder(files, TableLayout.logOf(table), now);
  }

  static String prefix(long version) {
    String digits = Long.toString(version);
    return "0".repeat(20 - digits.length()) + digits;
  }

  static String commitName(long version) {
    return prefix(version) + ".json";
  }

  /** The log as its catalog has it, if the table is catalog-managed and read that way. */
  Optional<RatifiedLog> ratified() {
    return files instanceof RatifiedLog log ? Optional.of(log) : Optional.empty();
  }

  String pathOf(String name) {
    return path + "/" + name;
  }

  Optional<FileInfo> stat(String name) {
    return files.stat(pathOf(name));
  }

  /** Whether the head's file is the one that was read, and so the table is the same. */
  boolean stillHas(LogFacts.Head head) {
    return stat(head.file()).filter(file -> file.tag().equals(head.tag())).isPresent();
  }

  Read commit(long version) {
    return json(commitName(version), version, null);
  }

  /** Reads a commit or a JSON checkpoint, and gives its files to the collector if there is one. */
  Read json(String name, long version, @Nullable FileCollector collector) {
    Optional<LakeFiles.Content> opened = files.open(pathOf(name), 0);
    if (opened.isEmpty()) {
      return new Absent();
    }
    FileInfo file = opened.get().info();
    try (LakeFiles.Content content = opened.get()) {
      Actions actions = ActionParser.parse(content.bytes(), collector);
      return new Parsed(actions.classify(version, file.modified(), now), actions, file);
    } catch (ActionParser.MalformedException e) {
      return new Malformed(e.cutOff, file);
    } catch (IOException e) {
      throw interrupted(pathOf(name), e);
    }
  }

  /** The version in {@code _last_checkpoint}, or 0. It only says where to start listing. */
  long checkpointHint() {
    String name = pathOf("_last_checkpoint");
    Optional<LakeFiles.Content> opened = files.open(name, 0);
    if (opened.isEmpty()) {
      return 0;
    }
    try (LakeFiles.Content content = opened.get()) {
      Matcher version = HINT.matcher(new String(content.bytes().readNBytes(MAX_HINT_BYTES), UTF_8));
      return version.find() ? Long.parseLong(version.group(1)) : 0;
    } catch (IOException e) {
      throw interrupted(name, e);
    }
  }

  static StorageException interrupted(String path, IOException cause) {
    return StorageException.unavailable(
        "Reading " + path + " was interrupted. It will be tried again.", cause);
  }

  static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Freshet never writes to a Delta log");
  }
}
