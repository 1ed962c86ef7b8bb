package io.freshet.app.api.diagram;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.freshet.connector.lineage.openlineage.RunEvents;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Gives the graph as OpenLineage run events, one for each view. They are run events because not
 * every catalog takes the other kinds.
 */
public final class OpenLineageExport {
  private static final String SCHEMA =
      "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent";
  private static final String OWN_NAMESPACE = "freshet";

  private OpenLineageExport() {}

  /** A JSON array, as OpenLineage's batch route takes it. */
  public static String of(Graph graph) {
    return graph.nodes().stream()
        .filter(view -> !graph.linksInto(List.of(view)).isEmpty())
        .map(view -> event(view, graph).toString())
        .collect(Collectors.joining(",\n", "[", "]\n"));
  }

  private static Fields event(Verdict view, Graph graph) {
    Assessment assessment = graph.assessment();
    // A catalog replaces a job's inputs with each run's, so they are all given, even those outside
    // the part asked for.
    List<String> sources = view.node().sources();
    Instant refreshedAt = view.lastRefresh() == null ? null : view.lastRefresh().endedAt();
    // The id stays while nothing changes, so a catalog that is sent the graph twice shows one run.
    UUID runId = UUID.nameUUIDFromBytes((view.id() + sources + refreshedAt).getBytes(UTF_8));
    return new Fields()
        .text("eventType", "COMPLETE")
        .time("eventTime", requireNonNullElse(refreshedAt, assessment.asOf()))
        .text("producer", RunEvents.PRODUCER)
        .text("schemaURL", SCHEMA)
        .object("run", new Fields().text("runId", runId.toString()))
        .object("job", named(OWN_NAMESPACE, view.id()))
        .objects("inputs", sources, id -> dataset(id, assessment))
        .objects("outputs", List.of(view.id()), id -> dataset(id, assessment));
  }

  /**
   * Names an asset as OpenLineage's own agents do, so that a catalog joins their graph and this
   * one.
   */
  private static Fields dataset(String id, Assessment assessment) {
    TableFacts table = assessment.table(id).orElse(null);
    DataSystem system =
        table == null ? null : assessment.config().system(table.lake()).orElse(null);
    if (table != null && system instanceof LakeConfig lake) {
      return inLake(
          lake.addresses().stream()
              .filter(own -> own.kind() != LakeAddress.Kind.FOLDER)
              .findFirst()
              .orElse(lake.address())
              .child(table.path()));
    }
    if (system instanceof PlatformConfig platform
        && platform.type() != PlatformConfig.Type.FABRIC_JOBS
        && platform.type() != PlatformConfig.Type.FILES) {
      List<String> parts = AssetIds.split(id).stream().skip(1).toList();
      String host = hostOf(platform.url());
      return platform.type() == PlatformConfig.Type.DATABRICKS
          ? named("unitycatalog://" + host, String.join(".", parts))
          : named("azurekusto://" + host, String.join("/", parts));
    }
    return named(OWN_NAMESPACE, id);
  }

  private static Fields inLake(LakeAddress address) {
    if (address.kind() == LakeAddress.Kind.FOLDER) {
      return named("file", address.path());
    }
    return named(
        (address.kind() == LakeAddress.Kind.BLOB ? "wasbs://" : "abfss://")
            + address.container()
            + "@"
            + hostOf(address.endpoint()),
        address.path());
  }

  private static String hostOf(String url) {
    return url.split("/", -1)[2];
  }

  private static Fields named(String namespace, String name) {
    return new Fields().text("namespace", namespace).text("name", name);
  }
}
