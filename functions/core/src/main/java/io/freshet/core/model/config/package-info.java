/** The user's settings, as checked and immutable values. */
@NullMarked
package io.freshet.core.model.config;

import org.jspecify.annotations.NullMarked;
