package io.freshet.connector.yaml;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.FabricConfig;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.MarkerConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the {@code gates} section, and checks what the gates say of each other. */
record GatesReader(
    Section top,
    List<LakeConfig> lakes,
    List<FileConfig> files,
    FabricConfig fabric,
    BusinessCalendar calendar) {
  /** A gate's check evaluates every gate before it. */
  private static final int LONGEST_CHAIN = 20;

  List<GateConfig> read() {
    Map<String, Section> sections = new LinkedHashMap<>();
    top.forEach(
        "gates",
        (name, setting) -> {
          if (sections.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
            throw setting.error("another gate has this name in another letter case. Rename one.");
          }
          sections.put(setting.checked(() -> Values.name(name)), setting.section(Keys.GATE));
        });
    Map<String, List<String>> after = new LinkedHashMap<>();
    sections.forEach(
        (name, section) ->
            after.put(
                name,
                section.each("after", item -> item.as(this::gateNamed)).stream()
                    .distinct()
                    .toList()));
    Map<String, GateConfig> gates = new HashMap<>();
    Map<String, String> byMarker = new HashMap<>();
    for (String name : inOrder(after, sections)) {
      Section section = requireNonNull(sections.get(name));
      List<GateConfig> earlier =
          requireNonNull(after.get(name)).stream()
              .flatMap(other -> Stream.ofNullable(gates.get(other)))
              .toList();
      int before = top.setting().mistakes().count();
      GateConfig gate =
          top.setting()
              .mistakes()
              .attempt(() -> new GateReader(name, section, this).read(earlier))
              .orElse(null);
      // Stand-ins for a gate's mistakes would show as more mistakes here.
      if (gate != null && top.setting().mistakes().count() == before) {
        gates.put(name, gate);
        earlier.forEach(other -> checkLink(gate, other, section));
        Optional.ofNullable(byMarker.putIfAbsent(place(gate), name))
            .ifPresent(
                other ->
                    section.report(
                        "marker",
                        "the gates "
                            + other
                            + " and "
                            + name
                            + " have the same marker path, so one would pass for the other. Give"
                            + " each its own."));
      }
    }
    return sections.keySet().stream().flatMap(name -> Stream.ofNullable(gates.get(name))).toList();
  }

  /** Whether a lake or a platform has a name, even one whose entry has a mistake. */
  boolean hasSystem(String name) {
    return Stream.of("lakes", "platforms")
        .flatMap(key -> top.named(key).keySet().stream())
        .anyMatch(name::equalsIgnoreCase);
  }

  private String gateNamed(String typed) {
    if (hasSystem(GateConfig.GATES)) {
      throw new FreshetException(
          "the ids of gates start with gates, which a lake or a platform is named. Rename that.");
    }
    Set<String> names = top.named("gates").keySet();
    return names.stream()
        .filter(
            name ->
                name.equalsIgnoreCase(typed)
                    || (GateConfig.GATES + "." + name).equalsIgnoreCase(typed))
        .findFirst()
        .orElseThrow(
            () ->
                new FreshetException(
                    "there is no gate "
                        + Words.quote(typed)
                        + ". Name one under gates."
                        + Words.suggestion(typed, names)));
  }

  /** Puts each gate after those that it waits for. Those in a cycle are reported, and come last. */
  private static Set<String> inOrder(
      Map<String, List<String>> after, Map<String, Section> sections) {
    Set<String> placed = new LinkedHashSet<>();
    for (int depth = 0; placed.size() < after.size(); depth++) {
      List<String> stage =
          after.entrySet().stream()
              .filter(
                  gate ->
                      !placed.contains(gate.getKey())
                          && gate.getValue().stream()
                              .allMatch(
                                  other -> placed.contains(other) || !after.containsKey(other)))
              .map(Map.Entry::getKey)
              .toList();
      if (stage.isEmpty()) {
        stage = cycle(after, placed);
        requireNonNull(sections.get(stage.get(0)))
            .report(
                "after",
                "these gates wait for each other, so none could open: "
                    + String.join(" after ", stage)
                    + ". Remove one link.");
      } else if (depth == LONGEST_CHAIN) {
        requireNonNull(sections.get(stage.get(0)))
            .report(
                "after", "a chain can have up to " + LONGEST_CHAIN + " gates. Join some of them.");
      }
      placed.addAll(stage);
    }
    return placed;
  }

  /**
   * Each gate that is left waits for another that is. The result ends with the name that it starts
   * with.
   */
  private static List<String> cycle(Map<String, List<String>> after, Set<String> placed) {
    Predicate<String> isLeft = name -> after.containsKey(name) && !placed.contains(name);
    List<String> path = new ArrayList<>();
    String at = after.keySet().stream().filter(isLeft).findFirst().orElseThrow();
    while (!path.contains(at)) {
      path.add(at);
      at = requireNonNull(after.get(at)).stream().filter(isLeft).findFirst().orElseThrow();
    }
    path.add(at);
    return path.subList(path.indexOf(at), path.size());
  }

  private static void checkLink(GateConfig gate, GateConfig earlier, Section section) {
    if (earlier.shadow() && !gate.shadow()) {
      section.report(
          "after",
          "the gate "
              + earlier.name()
              + " is a shadow, so it starts no refresh to wait for. Make this gate a shadow too.");
    }
    if (!earlier.isDaily() && !gate.periods().cutsDaysLike(earlier.periods())) {
      section.report(
          "after",
          "the gate %s opens every %s, so it is not clear which of its periods to wait for. Give both the same every, timeZone and dayStarts, or list its views under sources."
              .formatted(earlier.name(), Times.spoken(requireNonNull(earlier.periods().every()))));
    }
  }

  private static String place(GateConfig gate) {
    MarkerConfig marker = gate.marker();
    String path =
        gate.isDaily()
            ? marker.pathTemplate().replace("{period}", "{date}")
            : marker.pathTemplate();
    return marker.lake().address().child(path).toString().toLowerCase(Locale.ROOT);
  }
}
