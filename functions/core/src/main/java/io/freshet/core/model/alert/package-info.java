/** Incidents, and the entries of the change feed. */
@NullMarked
package io.freshet.core.model.alert;

import org.jspecify.annotations.NullMarked;
