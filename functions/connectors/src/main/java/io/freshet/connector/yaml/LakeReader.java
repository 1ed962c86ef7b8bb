package io.freshet.connector.yaml;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.Secret;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.LakeAddress;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code lakes} section. */
final class LakeReader {
  private static final Pattern EMULATOR =
      Pattern.compile(
          "(?i).*(UseDevelopmentStorage=true|Endpoint=https?://(127\\.0\\.0\\.1|localhost)[:/]).*");

  private LakeReader() {}

  static List<LakeConfig> read(Section top, @Nullable Path folder, ZoneId zone) {
    List<LakeConfig> lakes = new ArrayList<>();
    if (top.named("lakes").isEmpty() && !top.named("platforms").isEmpty()) {
      return List.of();
    }
    Setting all = top.require("lakes", "{sales: {url: lake/Sales.Lakehouse}}");
    all.entries()
        .forEach(
            (name, setting) -> {
              if (lakes.stream().anyMatch(lake -> lake.name().equalsIgnoreCase(name))) {
                setting.report("another lake has this name in another letter case. Rename one.");
              }
              // A lake with a mistake keeps its name, so that what refers to it is not reported
              // too.
              lakes.add(
                  setting
                      .mistakes()
                      .attempt(
                          () ->
                              lake(setting.checked(() -> Values.name(name)), setting, folder, zone))
                      .orElseGet(() -> LakeConfig.named(name, standIn(name))));
            });
    if (lakes.isEmpty()) {
      throw all.error("there must be at least one lake. Add one, with its url.");
    }
    return List.copyOf(lakes);
  }

  private static LakeConfig lake(String name, Setting setting, @Nullable Path folder, ZoneId zone) {
    Section lake = setting.section(Keys.LAKE);
    LakeAddress address =
        lake.require(
            "url",
            "lake/Sales.Lakehouse",
            value -> value.as(text -> ConfigReader.address(text, folder)),
            standIn(name));
    List<LakeAddress> aliases = new ArrayList<>();
    List<String> otherNames = new ArrayList<>();
    for (Setting alias : lake.items("aliases")) {
      if (LakeAddress.isUrl(alias.text())) {
        aliases.add(alias.as(LakeAddress::parse));
      } else {
        otherNames.add(alias.text());
      }
    }
    if (address.kind() == LakeAddress.Kind.ONE_LAKE
        && address.path().isEmpty()
        && FabricItems.isGuid(address.container())) {
      throw lake.error(
          "url",
          "under a workspace's GUID, OneLake does not tell lakehouses from other items. Write"
              + " the workspace's name.");
    }
    List<Glob> exclude = lake.texts("exclude").stream().map(Glob::new).toList();
    return new LakeConfig(
        name,
        address,
        aliases,
        otherNames,
        exclude,
        lake.read("connectionString", value -> value.secretOrMissing(LakeReader::connectionString))
            .orElse(null),
        lake.read("pausedBetween", hours -> CalendarReader.hours(hours, zone)).orElse(null),
        lake.read("refreshJobs", LakeReader::refreshJobs).orElse(null),
        lake.flag("trustEmptyRuns"));
  }

  private static LakeAddress standIn(String name) {
    return LakeAddress.folder("/" + Hashes.brief(name));
  }

  private static List<Glob> refreshJobs(Setting setting) {
    return setting.items().stream()
        .map(Setting::text)
        .filter(text -> !text.equalsIgnoreCase("none"))
        .map(text -> new Glob(text.equalsIgnoreCase("all") ? "*" : AssetIds.canonical(text)))
        .toList();
  }

  private static Secret connectionString(Setting setting) {
    return EMULATOR.matcher(setting.text()).matches()
        ? new Secret(setting.text())
        : setting.secret();
  }
}
