package io.freshet.bench;

import static io.freshet.bench.Report.format;

import io.freshet.bench.PlannedAsset.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A gate, with the tables that it must turn out to wait for.
 *
 * @param selection the keys by which the config names its sources
 * @param deadline how long after the day's start it is late
 * @param loads how many loads each source needs in the day
 */
record PlannedGate(
    String name, String selection, List<PlannedAsset> sources, Duration deadline, int loads) {
  private static final int USUAL = 200;
  private static final Duration MORNING = Duration.ofHours(9);
  private static final Duration EVENING = Duration.ofHours(23);

  /**
   * The 200 gates of every planned lake. Half list ids, a quarter have a pattern for ten tables,
   * and a quarter name views. The deadlines of two in three have passed by noon.
   */
  static List<PlannedGate> usual(LakePlan plan) {
    Random random = new Random(2);
    List<PlannedAsset> tables = plan.all(Kind.TABLE);
    List<PlannedAsset> views = plan.all(Kind.VIEW);
    List<PlannedGate> gates = new ArrayList<>();
    for (int i = 0; i < USUAL; i++) {
      String name = format("gate_%03d", i);
      PlannedAsset stream = plan.assets().get(i / 4 % LakePlan.STREAMS);
      PlannedGate gate =
          switch (i % 4) {
            case 0 -> ofIds(name, pick(tables, 3 + random.nextInt(8), random));
            // The first ten of these wait for a stream alone, and the next ten for tables too.
            case 1 ->
                ofIds(
                    name,
                    Stream.concat(
                            Stream.of(stream).limit(i / 4 < 2 * LakePlan.STREAMS ? 1 : 0),
                            pick(tables, i / 4 < LakePlan.STREAMS ? 0 : 3, random).stream())
                        .toList());
            case 2 -> ofTen(name, tables, 10 * random.nextInt(tables.size() / 10));
            default -> ofViews(name, pick(views, 1 + random.nextInt(3), random));
          };
      gates.add(i % 3 == 0 ? gate : gate.dueIn(MORNING));
    }
    return gates;
  }

  private static List<PlannedAsset> pick(List<PlannedAsset> from, int count, Random random) {
    return random.ints(count, 0, from.size()).distinct().mapToObj(from::get).toList();
  }

  static PlannedGate ofIds(String name, List<PlannedAsset> sources) {
    return new PlannedGate(name, "sources: " + ids(sources), sources, EVENING, 1);
  }

  static PlannedGate ofPattern(String name, String pattern, List<PlannedAsset> matches) {
    return new PlannedGate(name, "sources: '" + pattern + "'", matches, EVENING, 1);
  }

  /** Ten tables in a row, whose names differ only in the last digit. */
  private static PlannedGate ofTen(String name, List<PlannedAsset> tables, int first) {
    String id = tables.get(first).id();
    return ofPattern(
        name, id.substring(0, id.length() - 1) + "*", tables.subList(first, first + 10));
  }

  private static PlannedGate ofViews(String name, List<PlannedAsset> views) {
    List<PlannedAsset> tables = views.stream().flatMap(PlannedGate::under).distinct().toList();
    return new PlannedGate(name, "views: " + ids(views), tables, EVENING, 1);
  }

  private static Stream<PlannedAsset> under(PlannedAsset asset) {
    return asset.sources.isEmpty()
        ? Stream.of(asset)
        : asset.sources.stream().flatMap(PlannedGate::under);
  }

  private static String ids(List<PlannedAsset> assets) {
    return assets.stream().map(PlannedAsset::id).collect(Collectors.joining(", ", "[", "]"));
  }

  private PlannedGate dueIn(Duration afterStart) {
    return new PlannedGate(name, selection, sources, afterStart, loads);
  }

  /** The same gate with a {@code minRows} that exactly this many loads reach. */
  PlannedGate needing(int count) {
    return new PlannedGate(name, selection, sources, deadline, count);
  }

  boolean namesViews() {
    return selection.startsWith("views");
  }

  /** Where in the lake the marker of the day that holds this instant goes. */
  String marker(LakePlan plan, Instant time) {
    LocalDate date = LocalDate.ofInstant(plan.dayStartAt(time), ZoneOffset.UTC);
    return "Files/ready/" + name + "/" + date + ".json";
  }

  String yaml(LakePlan plan) {
    String minRows = loads == 1 ? "" : ", minRows: " + (long) loads * SparkActions.ROWS_PER_FILE;
    return format(
        "  %s: {%s, deadline: '%s'%s}%n", name, selection, plan.timeOfDay(deadline), minRows);
  }
}
