package io.freshet.bench;

import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A planned lake at its address, with the gates of its config. */
record Lakehouse(Path folder, LakePlan plan, List<PlannedGate> gates) {
  static final String TABLES = "Tables/dbo";

  /** A lakehouse with the usual gates, in a folder of the given one. */
  static Lakehouse in(Path parent, LakePlan plan) {
    return new Lakehouse(parent.resolve("Sales.Lakehouse"), plan, PlannedGate.usual(plan));
  }

  Lakehouse withMore(List<PlannedGate> more) {
    return new Lakehouse(folder, plan, Stream.concat(gates.stream(), more.stream()).toList());
  }

  Path tables() {
    return folder.resolve(TABLES);
  }

  String config() {
    return configOf(folder)
        + "dayStarts: '%s'\n".formatted(plan.timeOfDay(Duration.ZERO))
        + PlannedRules.yaml(plan)
        + gates.stream()
            .map(gate -> gate.yaml(plan))
            .collect(Collectors.joining("", "gates:\n", ""));
  }

  /** A config whose one lake this is, and which takes the events of {@link TestEvents#adls}. */
  static String configOf(Path folder) {
    return "lakes:\n  sales: {url: '%s', aliases: ['%s']}\n".formatted(folder, TestEvents.ADLS_URL);
  }

  /** The event for an asset's newest commit. */
  static String event(PlannedAsset asset) {
    return event(asset.name(), asset.head());
  }

  static String event(String table, long version) {
    return TestEvents.adls(
            "BlobRenamed", "RenameFile", TABLES + "/" + table + "/" + TestTable.commitFile(version))
        .toString();
  }
}
