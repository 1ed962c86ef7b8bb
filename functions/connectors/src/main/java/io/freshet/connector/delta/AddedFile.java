package io.freshet.connector.delta;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What we use of an {@code add} action.
 *
 * @param rows those that its deletion vector leaves, where the log counts them
 * @param hasVector whether it has a deletion vector, as a file does that comes back with fewer rows
 */
record AddedFile(
    boolean dataChange,
    @Nullable Long rows,
    @Nullable Long bytes,
    Map<String, String> partition,
    boolean hasVector) {}
