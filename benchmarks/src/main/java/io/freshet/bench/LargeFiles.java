package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads a commit of 1 GB, a checkpoint of a million files and a dbt manifest of 100 MB, in a small
 * heap.
 */
final class LargeFiles {
  private static final String HEAP = "-Xmx256m";
  private static final String TARGET = "read in a 256 MiB heap";
  private static final int FILES_IN_COMMIT = 5_000_000;
  private static final int FILES_IN_CHECKPOINT = 1_000_000;

  private static final int MODELS = 25_000;

  private LargeFiles() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    commit(bench, report);
    checkpoint(bench, report);
    manifest(bench, report);
  }

  private static void commit(Workbench bench, Report report)
      throws IOException, InterruptedException {
    Path lake = bench.newFolder();
    SparkLog log = new SparkLog(lake.resolve("large"));
    log.create(LakePlan.NOON.minusSeconds(60), "");
    Path commit = log.append(LakePlan.NOON, FILES_IN_COMMIT);
    long bytes = Files.size(commit);
    assertThat(bytes).isGreaterThanOrEqualTo(1_000_000_000);

    Workbench.Finished status = bench.freshet(HEAP, "status", lake, "--json");
    assertThat(status.json().at("/assets/0/lastDataChangeVersion").asInt()).isEqualTo(1);
    // The rows add up only if every action was read.
    assertThat(
            bench
                .freshet(HEAP, "history", lake.resolve("large"), "--json")
                .json()
                .at("/commits/0/rowsAdded")
                .asLong())
        .isEqualTo((long) FILES_IN_COMMIT * SparkActions.ROWS_PER_FILE);
    report.figure(format("a commit of %.2f GB", bytes / 1e9), describe(status), TARGET, true);
    Files.delete(commit);
  }

  private static void checkpoint(Workbench bench, Report report)
      throws IOException, InterruptedException {
    Path lake = bench.newFolder();
    Path table = lake.resolve("large");
    SparkLog log = new SparkLog(table);
    log.create(LakePlan.NOON.minusSeconds(120), "[{\"tableName\":\"source\"}]");
    log.append(LakePlan.NOON.minusSeconds(60), FILES_IN_CHECKPOINT);
    bench.peer("checkpoint.py", table);
    // With these gone, only the checkpoint knows the table's lineage.
    Files.delete(table.resolve(TestTable.commitFile(0)));
    Files.delete(table.resolve(TestTable.commitFile(1)));
    log.append(LakePlan.NOON, 1);
    new SparkLog(lake.resolve("source")).create(LakePlan.NOON.plusSeconds(60), "");
    long bytes =
        Files.size(table.resolve(TestTable.commitFile(1).replace(".json", ".checkpoint.parquet")));

    Workbench.Finished status = bench.freshet(HEAP, "status", lake, "--json");
    assertThat(status.json().at("/assets/0/status").asText()).as(status.out()).isEqualTo("stale");
    report.figure(
        format("a checkpoint of a million files, %.0f MB", bytes / 1e6),
        describe(status),
        TARGET,
        true);
  }

  /**
   * The models form one chain, and only its last two have tables, so the answer needs the end of
   * the file.
   */
  private static void manifest(Workbench bench, Report report)
      throws IOException, InterruptedException {
    Path folder = bench.newFolder();
    Path file = folder.resolve("manifest.json");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(
          "{\"metadata\": {\"dbt_schema_version\":"
              + " \"https://schemas.getdbt.com/dbt/manifest/v12.json\"}, \"nodes\": {");
      for (int i = 1; i <= MODELS; i++) {
        Fields model =
            new Fields()
                .text("resource_type", "model")
                .text("schema", "gold")
                .text("alias", "m" + i)
                .object("config", new Fields().text("materialized", "table"))
                .object(
                    "depends_on",
                    new Fields()
                        .texts("nodes", i == 1 ? List.of() : List.of("model.shop.m" + (i - 1))))
                .text("raw_code", "select 1 ".repeat(450));
        out.write("\"model.shop.m" + i + "\": " + model + (i < MODELS ? "," : "}}"));
      }
    }
    assertThat(Files.size(file)).isGreaterThanOrEqualTo(100_000_000);
    new SparkLog(folder.resolve("lake/gold/m" + MODELS)).create(LakePlan.NOON, "");
    new SparkLog(folder.resolve("lake/gold/m" + (MODELS - 1)))
        .create(LakePlan.NOON.plusSeconds(60), "");
    Path config =
        Files.writeString(
            folder.resolve("freshet.yaml"),
            "lakes: {shop: {url: lake}}\nlineage: [{dbt: manifest.json, lake: shop}]");

    Workbench.Finished status = bench.freshet(HEAP, "status", "--config", config, "--json");
    assertThat(status.json().at("/summary/stale").asInt()).as(status.out()).isOne();
    report.figure(
        format("a dbt manifest of %.0f MB, with %,d models", Files.size(file) / 1e6, MODELS),
        describe(status),
        TARGET,
        true);
  }

  private static String describe(Workbench.Finished run) {
    return format("%.1f s, %d MiB resident", run.seconds(), run.peakMib());
  }
}
