/** Derives verdicts from facts, and stores what it finds in older commits. */
@NullMarked
package io.freshet.core.service.assessment;

import org.jspecify.annotations.NullMarked;
