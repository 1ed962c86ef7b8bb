package io.freshet.connector.yaml;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.Durations;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.FabricConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.config.MarkerConfig;
import io.freshet.core.model.config.PerSource;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the {@code gates} section. */
final class GateReader {

  private static final int MAX_OFFSET_DAYS = 7;
  private static final int MAX_RESIGNALS = 20;

  private final String name;
  private final Section gate;
  private final List<LakeConfig> lakes;

  private GateReader(String name, Setting setting, List<LakeConfig> lakes) {
    this.name = setting.checked(() -> Values.name(name));
    this.gate = setting.section(Keys.GATE);
    this.lakes = lakes;
  }

  static List<GateConfig> read(
      Section top, List<LakeConfig> lakes, FabricConfig fabric, BusinessCalendar calendar) {
    List<GateConfig> gates = new ArrayList<>();
    for (Map.Entry<String, Setting> entry : top.named("gates").entrySet()) {
      GateReader reader = new GateReader(entry.getKey(), entry.getValue(), lakes);
      GateConfig gate = reader.read(fabric, calendar);
      gates.forEach(earlier -> reader.checkDistinct(gate, earlier));
      gates.add(gate);
    }
    return List.copyOf(gates);
  }

  private void checkDistinct(GateConfig own, GateConfig other) {
    if (other.name().equalsIgnoreCase(name)) {
      throw gate.setting().error("another gate has this name in another letter case. Rename one.");
    }
    if (place(other).equals(place(own))) {
      throw gate.error(
          "marker",
          "the gates "
              + other.name()
              + " and "
              + name
              + " have the same marker path, so one would pass for the other. Give each its own.");
    }
  }

  private static String place(GateConfig gate) {
    MarkerConfig marker = gate.marker();
    return marker.lake().address().child(marker.pathTemplate()).toString().toLowerCase(Locale.ROOT);
  }

  private GateConfig read(FabricConfig fabric, BusinessCalendar calendar) {
    if (lakes.isEmpty()) {
      throw gate.setting()
          .error(
              "a gate needs a lake to hold its marker. Add one under lakes; it needs no tables.");
    }
    List<String> sources = gate.texts("sources");
    List<String> views = gate.texts("views");
    if (sources.isEmpty() && views.isEmpty()) {
      throw gate.error(
          "sources",
          "the gate has no sources, so nothing could open it. List its sources, or the views"
              + " whose base tables it waits for.");
    }
    LoadConfig loads =
        new LoadConfig(
            gate.flag("acceptDeletes"), gate.flag("acceptEmptyWrites"), minRows(), partition());
    return new GateConfig(
        name,
        sources,
        views,
        marker(sources.isEmpty() ? views.get(0) : sources.get(0)),
        CalendarReader.read(gate).over(calendar),
        gate.get("deadline", Values::time).orElse(null),
        gate.get("require", Values.oneOf(GateConfig.Require.class)).orElse(GateConfig.Require.ALL),
        perSource("optional", value -> value.as(Values::time)),
        gate.get("quietFor", Durations::parse).orElse(Duration.ZERO),
        loads,
        confirm(views),
        gate.get("refresh").map(setting -> refresh(setting, fabric)).orElse(null),
        gate.flag("shadow"),
        gate.get("owner").map(Setting::text).orElse(null));
  }

  private String refresh(Setting setting, FabricConfig fabric) {
    String typed = setting.text();
    if (typed.equalsIgnoreCase(GateConfig.REFRESH_VIEWS) || typed.equalsIgnoreCase("true")) {
      if (gate.texts("views").isEmpty()) {
        throw setting.error("there is nothing to refresh. List the gate's views.");
      }
      return GateConfig.REFRESH_VIEWS;
    }
    List<String> known = fabric.jobs().stream().map(FabricConfig.Job::id).toList();
    String job =
        fabric
            .job(typed)
            .or(() -> fabric.job(FabricConfig.JOBS + "." + typed))
            .map(FabricConfig.Job::id)
            .orElseThrow(
                () ->
                    setting.error(
                        Words.quote(typed)
                            + " is neither views nor one of the config's jobs. Add it under jobs."
                            + Words.suggestion(typed, known)));
    if (gate.texts("sources").stream().anyMatch(source -> new Glob(source).matches(job))) {
      throw setting.error(
          "the gate waits for this job, so it cannot also start it. Remove it from sources.");
    }
    return job;
  }

  private MarkerConfig marker(String firstSource) {
    Setting at = gate.get("marker").orElse(gate.setting());
    String text =
        gate.get("marker")
            .map(Setting::text)
            .orElse(lakehouseOf(firstSource) + "Files/ready/{gate}/{date}.json");
    if (LakeAddress.isUrl(text)) {
      throw at.error(
          "a marker is a path in a configured lake, not an address. Write it like "
              + lakes.get(0).name()
              + ":Files/ready/{date}.json.");
    }
    int colon = text.indexOf(':');
    String lakeName = colon < 0 ? AssetIds.lake(firstSource) : text.substring(0, colon).strip();
    List<String> names = lakes.stream().map(LakeConfig::name).toList();
    LakeConfig lake =
        lakes.stream()
            .filter(
                candidate ->
                    candidate.name().equalsIgnoreCase(lakeName) || (colon < 0 && lakes.size() == 1))
            .findFirst()
            .orElseThrow(
                () ->
                    at.error(
                        "there is no lake %s to hold the marker. Name one of %s, like 'marker: %s:Files/ready/{date}.json'."
                            .formatted(Words.quote(lakeName), Words.list(names), names.get(0))));
    MarkerConfig.Publish usual =
        lake.address().kind() == LakeAddress.Kind.ONE_LAKE
            ? MarkerConfig.Publish.RENAME
            : MarkerConfig.Publish.PUT;
    MarkerConfig.Publish publish =
        gate.get("publish", Values.oneOf(MarkerConfig.Publish.class)).orElse(usual);
    String path = text.substring(colon + 1).strip().replaceFirst("^/", "").replace("{gate}", name);
    if (lake.isWorkspace() && TableLayout.lakehouseOf(path).isEmpty()) {
      throw at.error(
          "the lake "
              + lake.name()
              + " is a workspace, so a marker's path starts with a lakehouse. Write it like"
              + " 'marker: "
              + lake.name()
              + ":Sales.Lakehouse/Files/ready/{date}.json'.");
    }
    return at.checked(() -> new MarkerConfig(lake, path, publish));
  }

  /** The start of the default marker's path, if the source's lake is a whole workspace. */
  private String lakehouseOf(String source) {
    List<String> parts = AssetIds.split(source);
    return parts.size() > 2
            && !Glob.isPattern(parts.get(1))
            && FabricItems.nameOf(parts.get(1)).isEmpty()
            && lakes.stream()
                .anyMatch(lake -> lake.isWorkspace() && lake.name().equalsIgnoreCase(parts.get(0)))
        ? parts.get(1) + ".Lakehouse/"
        : "";
  }

  private <T> PerSource<T> perSource(String key, Function<Setting, T> read) {
    List<String> sources = gate.texts("sources");
    List<Map.Entry<Glob, T>> entries = new ArrayList<>();
    gate.named(key)
        .forEach(
            (typed, value) -> {
              Glob id = new Glob(AssetIds.canonical(typed));
              boolean possible =
                  sources.isEmpty()
                      || sources.stream()
                          .map(AssetIds::canonical)
                          .anyMatch(
                              source ->
                                  id.matches(source)
                                      || new Glob(source).matches(id.pattern())
                                      || (Glob.isPattern(source) && Glob.isPattern(typed)));
              if (!possible) {
                throw value.error(
                    typed
                        + " is not one of the gate's sources. Add it to sources, or remove it here."
                        + Words.suggestion(typed, sources));
              }
              entries.add(Map.entry(id, read.apply(value)));
            });
    return new PerSource<>(List.copyOf(entries));
  }

  private PerSource<Long> minRows() {
    Function<Setting, Long> rows =
        value -> value.as(text -> Values.number(text, 0, Long.MAX_VALUE));
    return gate.get("minRows")
        .filter(value -> !value.isMap())
        .map(value -> PerSource.all(rows.apply(value)))
        .orElseGet(() -> perSource("minRows", rows));
  }

  /**
   * Reads one partition for the whole gate, or one for each source. A map is by source if a key
   * looks like an id, since {@code column} and {@code offset} have no dot.
   */
  private PerSource<LoadConfig.Partition> partition() {
    return gate.get("partition")
        .filter(
            value ->
                !value.isMap()
                    || value.entries().keySet().stream()
                        .noneMatch(key -> key.contains(".") || Glob.isPattern(key)))
        .map(value -> PerSource.all(partition(value, false)))
        .orElseGet(() -> perSource("partition", value -> partition(value, true)));
  }

  private static LoadConfig.Partition partition(Setting value, boolean required) {
    if (!value.isMap()) {
      return new LoadConfig.Partition(value.text(), 0, required);
    }
    Section section = value.section(Keys.PARTITION);
    Function<String, Long> days =
        text ->
            Values.number(
                text.replaceFirst("\\s*d(ays?)?$", ""), -MAX_OFFSET_DAYS, MAX_OFFSET_DAYS);
    long offset = section.get("offset", days).orElse(0L);
    return new LoadConfig.Partition(
        section.require("column", "load_date").text(), (int) offset, required);
  }

  private GateConfig.@Nullable Confirm confirm(List<String> views) {
    long resignals =
        gate.get("maxResignals", text -> Values.number(text, 0, MAX_RESIGNALS)).orElse(0L);
    Setting within = gate.get("confirmWithin").orElse(null);
    if (within == null && resignals > 0) {
      throw gate.error(
          "maxResignals",
          "this needs confirmWithin, which says how long to wait before signalling again. Add"
              + " it.");
    }
    if (within != null && views.isEmpty()) {
      throw within.error(
          "there is nothing to confirm. List the views that the marker should get refreshed.");
    }
    return within == null
        ? null
        : new GateConfig.Confirm(within.as(Durations::parse), (int) resignals);
  }
}
