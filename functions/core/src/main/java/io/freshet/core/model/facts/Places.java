package io.freshet.core.model.facts;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.LakeAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lake that a stored row is about. A row's key starts with a lake's name, and the config
 * can give that name to another lake. So each row also holds a <i>place</i>: the hash of the
 * address that the lake had when the row was written.
 */
public final class Places {
  private final Config config;
  private final Function<String, Optional<ScanStatus>> scans;
  private final Map<String, String> byName = new HashMap<>();
  private final Map<String, List<String>> namesByUrl = new HashMap<>();
  private final Map<String, List<String>> namesByAlias = new HashMap<>();

  /** {@code scans} takes a lake's name. It is called only for a row that has no place. */
  public Places(Config config, Function<String, Optional<ScanStatus>> scans) {
    this.config = config;
    this.scans = scans;
    for (LakeConfig lake : config.lakes()) {
      String place = of(lake.address());
      byName.put(Texts.fold(lake.name()), place);
      namesByUrl.computeIfAbsent(place, any -> new ArrayList<>()).add(lake.name());
      // An alias that is no URL may be the folder that the lake was moved from.
      Stream.concat(lake.aliases().stream(), lake.otherNames().stream().map(LakeAddress::folder))
          .map(alias -> namesByAlias.computeIfAbsent(of(alias), any -> new ArrayList<>()))
          .forEach(names -> names.add(lake.name()));
    }
  }

  public static Places of(Config config, Map<String, ScanStatus> scans) {
    return new Places(config, name -> Optional.ofNullable(scans.get(name)));
  }

  /**
   * The place of an address, however it is written. Places are stored, so a change to this text
   * would separate every lake from its reports.
   */
  public static String of(LakeAddress address) {
    String inAccount = LakeAddress.join(address.container(), address.path());
    return Hashes.brief(
        switch (address.kind()) {
          case FOLDER -> "folder " + address.path().replaceFirst("[/\\\\]$", "");
          case ONE_LAKE -> "onelake " + Texts.fold(inAccount);
          case BLOB, DATA_LAKE ->
              // What follows dfs or blob in the host tells the clouds apart.
              String.join(
                  " ",
                  address.account(),
                  address.endpoint().replaceFirst("^.*\\.(dfs|blob)\\.", ""),
                  inAccount);
        });
  }

  /** The place to store with a row that is written now. A platform has none. */
  public @Nullable String current(String name) {
    return byName.get(Texts.fold(name));
  }

  /**
   * The place that a row belongs to. A row without one was stored by an earlier release, and
   * belongs to the first place that a pass recorded for its name.
   */
  public @Nullable String origin(String name, @Nullable String stored) {
    if (stored != null) {
      return stored;
    }
    return scans
        .apply(name)
        .or(() -> config.lake(name).map(LakeConfig::name).flatMap(scans))
        .map(ScanStatus::firstPlace)
        .orElse(null);
  }

  /** The name that a row's lake has now, or empty if no configured lake is at that place. */
  Optional<String> nameNow(String name, @Nullable String stored) {
    boolean platform = current(name) == null && config.system(name).isPresent();
    String place = platform ? stored : origin(name, stored);
    if (place == null) {
      return config.system(name).map(system -> system.name());
    }
    // A lake that is read at the address comes before one that only has it as an alias.
    List<String> names =
        namesByUrl.getOrDefault(place, namesByAlias.getOrDefault(place, List.of()));
    return names.stream().filter(name::equalsIgnoreCase).findFirst().or(names.stream()::findFirst);
  }

  /** Whether a row is about the lake that has its name now. */
  public boolean isInPlace(String name, @Nullable String stored) {
    return nameNow(name, stored).filter(name::equalsIgnoreCase).isPresent();
  }

  /** Whether a row's lake is still configured, under another name. */
  public boolean isRenamed(String name, @Nullable String stored) {
    return nameNow(name, stored).filter(now -> !now.equalsIgnoreCase(name)).isPresent();
  }

  /** Whether the tables that are stored under a name were last read from another lake. */
  public boolean holdsOtherTables(String name) {
    return scans.apply(name).map(ScanStatus::place).filter(at -> !isInPlace(name, at)).isPresent();
  }

  /** The id that a row's asset has now, or empty if no configured lake is at that place. */
  public Optional<String> idNow(String id, @Nullable String stored) {
    String name = AssetIds.lake(id);
    return nameNow(name, stored).map(now -> now.equals(name) ? id : inLake(now, id));
  }

  /** The same id under another lake's name. */
  public static String inLake(String name, String id) {
    List<String> parts = AssetIds.split(id);
    return AssetIds.of(name, parts.subList(1, parts.size()));
  }
}
