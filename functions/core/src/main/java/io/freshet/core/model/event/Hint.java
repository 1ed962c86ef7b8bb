package io.freshet.core.model.event;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.LakeLinks;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * "Look at this table", or at the tables in this folder. It is all that an event can say.
 *
 * @param version the commit that was seen, or {@link #FOLDER}
 */
public record Hint(String lake, String path, long version) {
  /** The version of a hint that is about a whole folder. */
  public static final long FOLDER = -1;

  private static final Pattern COMMIT =
      Pattern.compile("(?s)(?:(.*)/)?_delta_log/0(\\d{19})\\.json");
  private static final String KEY = "freshetHint";

  /**
   * What an event means for the configured lakes: for the one that holds the file, and for those
   * with a shortcut to it.
   *
   * @param links asked only if the event is about a commit or a folder
   */
  public static List<Hint> of(
      StorageEvent event, Config config, Function<LakeConfig, LakeLinks> links) {
    if (event.type() == StorageEvent.Type.FILE_PUBLISHED
        && !COMMIT.matcher(event.path()).matches()) {
      return List.of();
    }
    List<Hint> hints = new ArrayList<>();
    for (LakeConfig lake : config.lakes()) {
      LakeLinks own = links.apply(lake);
      Stream.concat(own.namesWith(lake).stream(), own.shortcuts().stream())
          .flatMap(link -> link.pathOf(event.account(), event.container(), event.path()).stream())
          .distinct()
          .forEach(path -> of(lake, event.type(), path).ifPresent(hints::add));
    }
    return hints;
  }

  /** What a change at a path in a lake means. */
  public static Optional<Hint> of(LakeConfig lake, StorageEvent.Type type, String path) {
    Hint hint;
    if (type == StorageEvent.Type.FOLDER_CHANGED) {
      hint = new Hint(lake.name(), path.replaceFirst("(^|/)_delta_log$", ""), FOLDER);
    } else {
      Matcher commit = COMMIT.matcher(path);
      if (!commit.matches() || commit.group(2).startsWith("9")) {
        return Optional.empty();
      }
      hint =
          new Hint(
              lake.name(),
              requireNonNullElse(commit.group(1), ""),
              Long.parseLong(commit.group(2)));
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
    return TableFacts.unread(lake, path).id();
  }

  /** The queue message that asks another worker to follow this hint. */
  public String message() {
    return new Fields()
        .object(KEY, new Fields().text("lake", lake).text("path", path).number("version", version))
        .toString();
  }

  /** Reads what {@link #message} wrote. Empty for any other JSON. */
  public static Optional<Hint> fromMessage(JsonNode message) {
    JsonNode hint = message.path(KEY);
    return hint.isObject()
        ? Optional.of(
            new Hint(
                hint.path("lake").asText(),
                hint.path("path").asText(),
                hint.path("version").asLong(FOLDER)))
        : Optional.empty();
  }
}
