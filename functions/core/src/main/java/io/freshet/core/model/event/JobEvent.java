package io.freshet.core.model.event;

import io.freshet.core.model.facts.JobRun;

/**
 * An event in which Fabric says that a job has ended.
 *
 * @param workspace a GUID, as is the item
 * @param refreshesViews whether the job refreshes a lakehouse's views
 */
public record JobEvent(String workspace, String item, boolean refreshesViews, JobRun run) {}
