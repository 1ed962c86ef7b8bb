/** What an outside event says, and what one function asks of another. */
@NullMarked
package io.freshet.core.model.event;

import org.jspecify.annotations.NullMarked;
