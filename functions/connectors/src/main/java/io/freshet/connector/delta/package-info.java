/** Reads Delta logs: commits with a streaming parser, and checkpoints with Delta Kernel. */
@NullMarked
package io.freshet.connector.delta;

import org.jspecify.annotations.NullMarked;
