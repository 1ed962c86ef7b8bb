/** Small values and helpers that every layer may use. */
@NullMarked
package io.freshet.core.model.common;

import org.jspecify.annotations.NullMarked;
