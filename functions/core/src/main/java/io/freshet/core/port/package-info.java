/** The interfaces through which the use cases reach everything outside. */
@NullMarked
package io.freshet.core.port;

import org.jspecify.annotations.NullMarked;
