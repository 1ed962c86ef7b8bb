/** Verdicts: pure functions of the facts, the config and the clock. */
@NullMarked
package io.freshet.core.rules.staleness;

import org.jspecify.annotations.NullMarked;
