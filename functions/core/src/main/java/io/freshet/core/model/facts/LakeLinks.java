package io.freshet.core.model.facts;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The other addresses at which a lake's files appear.
 *
 * @param names the addresses of its lakehouses, by name and by GUID
 * @param shortcuts where the data of its shortcuts really is
 */
public record LakeLinks(List<Link> names, @Essential List<Link> shortcuts) {
  public static final LakeLinks NONE = new LakeLinks(List.of(), List.of());

  /** Says that the files at an address also appear at a path in the lake. */
  public record Link(String path, LakeAddress address) {
    /** The path in the lake of something at or below the address. */
    public Optional<String> pathOf(String account, String container, String inContainer) {
      if (address.kind() == LakeAddress.Kind.FOLDER
          || !address.account().equalsIgnoreCase(account)
          || !address.container().equalsIgnoreCase(container)) {
        return Optional.empty();
      }
      String prefix = address.path().isEmpty() ? "" : address.path() + "/";
      boolean anyCase = address.kind() == LakeAddress.Kind.ONE_LAKE;
      return (inContainer + "/").regionMatches(anyCase, 0, prefix, 0, prefix.length())
          ? Optional.of(
              LakeAddress.join(
                  path, inContainer.substring(Math.min(prefix.length(), inContainer.length()))))
          : Optional.empty();
    }

    public Optional<String> pathOf(LakeAddress other) {
      return pathOf(other.account(), other.container(), other.path());
    }

    /** The address of something at or below the path. */
    public Optional<LakeAddress> addressOf(String inLake) {
      return (inLake + "/").startsWith(path + "/")
          ? Optional.of(
              address.child(inLake.substring(Math.min(path.length() + 1, inLake.length()))))
          : Optional.empty();
    }
  }

  public boolean isShortcut(String path) {
    return shortcuts.stream().anyMatch(shortcut -> shortcut.addressOf(path).isPresent());
  }

  /** The lake's addresses: those in the config, and then those that Fabric gave. */
  public List<Link> namesWith(LakeConfig lake) {
    return Stream.concat(
            lake.addresses().stream().map(address -> new Link("", address)), names.stream())
        .toList();
  }

  /** The id that a table at an address has in a configured lake, whether or not it exists. */
  public static Optional<String> idAt(
      LakeAddress address, Config config, Function<String, LakeLinks> links) {
    return config.lakes().stream()
        .flatMap(
            lake ->
                links.apply(lake.name()).namesWith(lake).stream()
                    .flatMap(link -> link.pathOf(address).stream())
                    .filter(TableLayout::canBeTable)
                    .map(path -> AssetIds.ofTable(lake.name(), path))
                    .filter(id -> !lake.excludes(id)))
        .findFirst();
  }
}
