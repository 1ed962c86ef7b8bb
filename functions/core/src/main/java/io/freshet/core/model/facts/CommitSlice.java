package io.freshet.core.model.facts;

import java.util.List;

/**
 * Commits, oldest first.
 *
 * @param complete false if earlier ones may be missing
 */
public record CommitSlice(List<Commit> commits, boolean complete) {}
