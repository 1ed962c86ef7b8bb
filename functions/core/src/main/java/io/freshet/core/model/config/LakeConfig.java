package io.freshet.core.model.config;

import static io.freshet.core.model.lake.FabricItems.isGuid;

import io.freshet.core.model.calendar.DailyHours;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.LakeAddress;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code lakes}.
 *
 * @param aliases other addresses by which events and lineage name it. They are never read.
 * @param otherNames aliases that are bare item names or GUIDs
 * @param refreshJobs the views that a Fabric refresh job covers. Null if the config does not say.
 * @param trustEmptyRuns whether a Spark run that ends with no commit counts as a refresh
 */
public record LakeConfig(
    String name,
    LakeAddress address,
    List<LakeAddress> aliases,
    List<String> otherNames,
    List<Glob> exclude,
    @Nullable Secret connectionString,
    @Nullable DailyHours pausedBetween,
    @Nullable List<Glob> refreshJobs,
    boolean trustEmptyRuns)
    implements DataSystem {

  /** A lake given without a config, named after its folder. */
  public static LakeConfig at(LakeAddress address) {
    String name = address.itemName().toLowerCase(Locale.ROOT);
    return named(name.isEmpty() ? "lake" : name, address);
  }

  /** A lake with no settings. */
  public static LakeConfig named(String name, LakeAddress address) {
    return new LakeConfig(name, address, List.of(), List.of(), List.of(), null, null, null, false);
  }

  /** The address, then the aliases. */
  public List<LakeAddress> addresses() {
    return Stream.concat(Stream.of(address), aliases.stream()).toList();
  }

  @Override
  public String noun() {
    return "lake";
  }

  /** Whether it is a whole Fabric workspace, with a folder for each lakehouse. */
  public boolean isWorkspace() {
    return addresses().stream()
        .anyMatch(own -> own.kind() == LakeAddress.Kind.ONE_LAKE && own.path().isEmpty());
  }

  /** Whether refresh jobs that Freshet did not start can count for any view. */
  public boolean countsOthersJobs() {
    return refreshJobs != null && !refreshJobs.isEmpty();
  }

  public boolean refreshJobsCover(String view) {
    return refreshJobs != null && DataSystem.matchesInside(refreshJobs, view);
  }

  /**
   * A workspace rules a lake out only if its addresses name another in the same form, by name or by
   * GUID.
   */
  public boolean mayBeIn(String workspace) {
    List<String> named =
        workspaces().stream().filter(own -> isGuid(own) == isGuid(workspace)).toList();
    return named.isEmpty() || named.stream().anyMatch(workspace::equalsIgnoreCase);
  }

  /**
   * Whether a bare alias names an item on OneLake. Items in other workspaces can have its name, but
   * not its GUID.
   */
  public boolean hasAliasFor(String workspace, String item) {
    List<String> workspaces = workspaces();
    return otherNames.stream()
            .anyMatch(
                name ->
                    name.equalsIgnoreCase(item)
                        || name.equalsIgnoreCase(FabricItems.nameOf(item).orElse(item)))
        && (isGuid(item)
            || workspaces.isEmpty()
            || workspaces.stream().anyMatch(workspace::equalsIgnoreCase));
  }

  private List<String> workspaces() {
    return addresses().stream()
        .filter(own -> own.kind() == LakeAddress.Kind.ONE_LAKE)
        .map(LakeAddress::container)
        .toList();
  }
}
