/** When the sources of a business date have landed, and when its views are confirmed. */
@NullMarked
package io.freshet.core.rules.gate;

import org.jspecify.annotations.NullMarked;
