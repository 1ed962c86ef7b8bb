/** Reads the past, and prunes it. */
@NullMarked
package io.freshet.core.service.history;

import org.jspecify.annotations.NullMarked;
