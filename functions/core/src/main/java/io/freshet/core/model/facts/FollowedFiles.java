package io.freshet.core.model.facts;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The files that were added from one version on, by the hashes of their paths.
 *
 * @param search a date whose rows are to be looked for, in place of the dates in partition values
 */
public record FollowedFiles(long fromVersion, Set<Long> files, @Nullable DayPartition search) {}
