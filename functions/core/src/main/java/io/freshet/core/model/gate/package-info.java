/** What is stored about a gate: its days, its markers and the refresh that it started. */
@NullMarked
package io.freshet.core.model.gate;

import org.jspecify.annotations.NullMarked;
