package io.freshet.core.model.gate;

import java.util.List;

/**
 * One job to start: a configured item's, or else a refresh of some views of one lakehouse.
 *
 * @param target the job's id, or the lake's name
 * @param lakehouse its folder in the lake, which is empty unless the lake is a workspace
 */
public record RefreshTask(String target, String lakehouse, List<String> views) {
  public static RefreshTask ofJob(String id) {
    return new RefreshTask(id, "", List.of());
  }

  public boolean isJob() {
    return views.isEmpty();
  }
}
