package io.freshet.core.model.facts;

import org.jspecify.annotations.Nullable;

/**
 * Whether a table has a column of some name whose type can hold a date.
 *
 * @param nameInLog the name that its files' statistics use for it, or null if it has none
 * @param problem why its schema cannot tell
 */
public record DateColumn(@Nullable String nameInLog, @Nullable String problem) {}
