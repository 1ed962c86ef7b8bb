package io.freshet.core.model.config;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.lake.LakeAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How Fabric's REST API is reached, and the items whose jobs to follow.
 *
 * @param url without a closing slash
 */
public record FabricConfig(String url, List<Job> jobs) {
  public static final FabricConfig DEFAULT =
      new FabricConfig("https://api.fabric.microsoft.com", List.of());

  /** The name of the platform that holds the jobs. */
  public static final String JOBS = "jobs";

  /** An item that runs jobs, such as a pipeline. Its workspace and item are names or GUIDs. */
  public record Job(String name, String workspace, String item) {
    public String id() {
      return AssetIds.of(JOBS, List.of(name));
    }
  }

  public Optional<Job> job(String id) {
    return jobs.stream().filter(job -> job.id().equalsIgnoreCase(id)).findFirst();
  }

  /**
   * The lake's address in Fabric. A local copy or a lake with a connection string has one only if
   * the config sets the API's address, so that a copy of a lakehouse on a laptop needs no account.
   */
  public Optional<LakeAddress> addressOf(LakeConfig lake) {
    return (url.equals(DEFAULT.url)
            ? Stream.of(lake.address()).filter(address -> lake.connectionString() == null)
            : lake.addresses().stream())
        .filter(address -> address.kind() == LakeAddress.Kind.ONE_LAKE)
        .findFirst();
  }
}
