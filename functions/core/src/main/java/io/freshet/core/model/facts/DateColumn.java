package io.freshet.core.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * Whether a table has a column of some name whose type can hold a date.
 *
 * @param nameInLog the name that its files' statistics use for it, or null if it has none
 * @param isLocal whether it is a timestamp with no time zone, which some writers give in UTC all
 *     the same
 * @param problem why its schema cannot tell
 */
public record DateColumn(@Nullable String nameInLog, boolean isLocal, @Nullable String problem) {}
