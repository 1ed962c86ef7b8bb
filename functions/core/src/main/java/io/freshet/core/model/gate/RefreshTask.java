package io.freshet.core.model.gate;

import io.freshet.core.model.common.Essential;
import java.util.List;

/**
 * A job that Freshet is to start: a configured item's, or a refresh of some views of one lakehouse.
 * Each start of it is a {@code JobRun}.
 *
 * @param target the job's id, or the lake's name
 * @param lakehouse its folder in the lake, which is empty unless the lake is a workspace
 */
public record RefreshTask(String target, String lakehouse, @Essential List<String> views) {
  public static RefreshTask ofJob(String id) {
    return new RefreshTask(id, "", List.of());
  }

  public boolean isJob() {
    return views.isEmpty();
  }
}
