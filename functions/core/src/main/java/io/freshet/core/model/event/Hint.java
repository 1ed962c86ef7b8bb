package io.freshet.core.model.event;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.TableLayout;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A request to read one table, or the tables in one folder. An event is trusted for no more than
 * this: what has changed is always read from the log.
 *
 * @param version the commit that the event named, or empty if it was about a folder
 */
public record Hint(String lake, String path, OptionalLong version) implements Message {

  private static final Pattern COMMIT =
      Pattern.compile("(?s)(?:(.*)/)?_delta_log/0(\\d{19})\\.json");

  public static Hint commit(String lake, String path, long version) {
    return new Hint(lake, path, OptionalLong.of(version));
  }

  public static Hint folder(String lake, String path) {
    return new Hint(lake, path, OptionalLong.empty());
  }

  public boolean isFolder() {
    return version.isEmpty();
  }

  /**
   * Chooses which of two hints for one path to follow. Version 0 wins, and then a folder, because
   * both say that the versions may have started again, which a later version would hide.
   */
  public Hint orMoreTelling(Hint other) {
    return rank() >= other.rank() ? this : other;
  }

  private long rank() {
    return version.equals(OptionalLong.of(0)) ? Long.MAX_VALUE : version.orElse(Long.MAX_VALUE - 1);
  }

  /** The hint that a change at a path in a lake gives, if any. */
  public static Optional<Hint> of(LakeConfig lake, StorageEvent.Type type, String path) {
    Hint hint;
    if (type == StorageEvent.Type.FOLDER_CHANGED) {
      hint = folder(lake.name(), path.replaceFirst("(^|/)_delta_log$", ""));
    } else {
      Matcher commit = COMMIT.matcher(path);
      if (!commit.matches() || commit.group(2).startsWith("9")) {
        return Optional.empty();
      }
      String table = requireNonNullElse(commit.group(1), "");
      hint = commit(lake.name(), table, Long.parseLong(commit.group(2)));
    }
    return Optional.of(hint).filter(found -> found.fits(lake));
  }

  /** Whether the path can be one of the lake's tables, or hold some. */
  public boolean fits(LakeConfig config) {
    return TableLayout.canBeTable(path)
        && !config.excludes(id())
        && !(config.isWorkspace() && TableLayout.itemOf(path).isEmpty());
  }

  public String id() {
    return AssetIds.ofTable(lake, path);
  }

  /** Whether the event can mean anything: it is about a commit file or a folder. */
  public static boolean mayComeFrom(StorageEvent event) {
    return event.type() != StorageEvent.Type.FILE_PUBLISHED
        || COMMIT.matcher(event.path()).matches();
  }
}
