/** Reads {@code freshet.yaml}, or the same as JSON, into a checked config. */
@NullMarked
package io.freshet.connector.yaml;

import org.jspecify.annotations.NullMarked;
