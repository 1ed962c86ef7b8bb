package io.freshet.core.model.asset;

import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Texts;
import java.util.stream.Stream;

/**
 * The tables in which Fabric records the runs of a lakehouse's views. They change when views are
 * refreshed, so a gate that waited for one would wait for its own marker.
 */
public final class SystemTables {
  private static final String QUALITY_METRICS = "sys_dq_metrics";
  private static final String SCHEMA = "_mlv_system";

  private SystemTables() {}

  public static boolean includes(String id) {
    String folded = Texts.fold(id);
    return folded.endsWith("." + QUALITY_METRICS) || folded.contains("." + SCHEMA + ".");
  }

  /** Whether a pattern stands for an asset. A wildcard alone never stands for a system table. */
  public static boolean selects(Glob glob, String id) {
    return glob.matches(id)
        && (!includes(id)
            || Stream.of(QUALITY_METRICS, SCHEMA).anyMatch(Texts.fold(glob.pattern())::contains));
  }
}
