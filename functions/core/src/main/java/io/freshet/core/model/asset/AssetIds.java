package io.freshet.core.model.asset;

import io.freshet.core.model.lake.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An id is the lake's name and the table's folders, joined by dots. */
public final class AssetIds {
  /** More than any path in storage, or any name on a platform, can give. */
  public static final int MAX_LENGTH = 2_048;

  private AssetIds() {}

  public static String of(String lake, List<String> folders) {
    return join(Stream.concat(Stream.of(lake), folders.stream()).toList());
  }

  /** The id of the table in a folder of a lake. */
  public static String ofTable(String lake, String path) {
    return of(lake, TableLayout.folders(path));
  }

  /** Joins parts, back-quoting those that hold a dot or a back-quote, which is doubled. */
  public static String join(List<String> parts) {
    return parts.stream()
        .map(
            part ->
                part.contains(".") || part.contains("`")
                    ? "`" + part.replace("`", "``") + "`"
                    : part)
        .collect(Collectors.joining("."));
  }

  /** Splits at the dots outside back-quotes. There is always at least one part. */
  public static List<String> split(String id) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < id.length(); i++) {
      char c = id.charAt(i);
      if (c == '`' && quoted && id.startsWith("`", i + 1)) {
        part.append(c);
        i++;
      } else if (c == '`') {
        quoted = !quoted;
      } else if (c == '.' && !quoted) {
        parts.add(part.toString());
        part.setLength(0);
      } else {
        part.append(c);
      }
    }
    parts.add(part.toString());
    return parts;
  }

  /** The same id without needless back-quotes. */
  public static String canonical(String id) {
    return id.contains("`") ? join(split(id)) : id;
  }

  public static String lake(String id) {
    return split(id).get(0);
  }

  public static String name(String id) {
    if (!id.contains("`")) {
      return id.substring(id.lastIndexOf('.') + 1);
    }
    List<String> parts = split(id);
    return parts.get(parts.size() - 1);
  }

  /** The start of an id, up to its schema. It is the lake alone if the id has no schema. */
  public static String schema(String id) {
    List<String> parts = split(id);
    return join(parts.subList(0, parts.size() > 2 ? 2 : 1));
  }
}
