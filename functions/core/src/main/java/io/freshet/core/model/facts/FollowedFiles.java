package io.freshet.core.model.facts;

import java.util.Set;

/** The files that were added from one version on, by the hashes of their paths. */
public record FollowedFiles(long fromVersion, Set<Long> files) {}
