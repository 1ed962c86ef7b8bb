/** Turns the facts into verdicts, and stores what takes a look into the past. */
@NullMarked
package io.freshet.core.service.assessment;

import org.jspecify.annotations.NullMarked;
