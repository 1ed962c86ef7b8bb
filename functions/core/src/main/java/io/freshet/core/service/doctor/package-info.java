/** Checks a set-up from end to end, and names the fix for what is wrong. */
@NullMarked
package io.freshet.core.service.doctor;

import org.jspecify.annotations.NullMarked;
