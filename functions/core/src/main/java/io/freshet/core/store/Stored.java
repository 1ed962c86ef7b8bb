package io.freshet.core.store;

/** A value as it was read, with the tag that a conditional write needs. */
public record Stored<T>(String key, T value, String tag) {}
