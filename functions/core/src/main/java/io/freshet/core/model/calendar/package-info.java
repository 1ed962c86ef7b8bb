/** Business dates and their windows. */
@NullMarked
package io.freshet.core.model.calendar;

import org.jspecify.annotations.NullMarked;
