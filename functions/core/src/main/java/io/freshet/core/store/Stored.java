package io.freshet.core.store;

/**
 * A value as it was read, with the tag that a conditional write needs.
 *
 * @param standIn whether the value only stands in for a row that a later release wrote
 */
public record Stored<T>(String key, T value, String tag, boolean standIn) {}
