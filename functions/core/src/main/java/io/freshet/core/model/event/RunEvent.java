package io.freshet.core.model.event;

import io.freshet.core.model.facts.QueryRun;
import io.freshet.core.model.lake.LakeAddress;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one OpenLineage event says about one run of a query. Its names and addresses are only ever
 * compared with the config's.
 *
 * @param sqlSources the tables that the text of a MERGE reads
 * @param traits those that the event shows without the config
 */
public record RunEvent(
    String runId,
    Phase phase,
    Instant time,
    List<Dataset> inputs,
    List<Dataset> outputs,
    List<QueryRun.Read> sqlSources,
    Set<QueryRun.Trait> traits) {
  /** Where in its run the event stands. */
  public enum Phase {
    START,
    UNDER_WAY,
    COMPLETE,
    FAILED
  }

  /**
   * Something that the run reads or writes.
   *
   * @param namespace where it is, in a form that is safe to show
   * @param address null unless it is in a folder, or on Azure Storage or OneLake
   * @param catalogName its catalog, schema and table in Unity Catalog, or nothing
   */
  public record Dataset(
      String namespace,
      @Nullable LakeAddress address,
      List<String> catalogName,
      @Nullable Long version) {}
}
