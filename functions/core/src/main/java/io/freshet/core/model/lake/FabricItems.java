package io.freshet.core.model.lake;

import io.freshet.core.model.common.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The Fabric items that keep Delta tables on OneLake, and how their folders are named. */
public final class FabricItems {
  /**
   * Maps the API's name for a type to the suffixes of its folder. OneLake's own suffix comes first,
   * but people write the API's name too.
   */
  private static final Map<String, List<String>> SUFFIXES =
      Map.of(
          "Lakehouse", List.of("Lakehouse"),
          "Warehouse", List.of("Datawarehouse", "Warehouse"),
          "SQLDatabase", List.of("SQLDbNative", "SQLDatabase"),
          "MirroredDatabase", List.of("MountedRelationalDatabase", "MirroredDatabase"));

  private static final Set<String> FOLDED =
      SUFFIXES.values().stream()
          .flatMap(List::stream)
          .map(Texts::fold)
          .collect(Collectors.toUnmodifiableSet());

  private static final Pattern GUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private FabricItems() {}

  /** Whether a workspace or an item is given by its GUID, and not by its name. */
  public static boolean isGuid(String name) {
    return GUID.matcher(name).matches();
  }

  public static boolean holdsTables(String type) {
    return SUFFIXES.containsKey(type);
  }

  /** The ways to write an item's folder, with OneLake's own first. */
  public static List<String> foldersOf(String name, String type) {
    return SUFFIXES.getOrDefault(type, List.of(type)).stream()
        .map(suffix -> name + "." + suffix)
        .toList();
  }

  /** The item's name, if the folder's name is that of an item with tables. */
  public static Optional<String> nameOf(String folder) {
    int dot = folder.lastIndexOf('.');
    return dot > 0 && FOLDED.contains(Texts.fold(folder.substring(dot + 1)))
        ? Optional.of(folder.substring(0, dot))
        : Optional.empty();
  }
}
