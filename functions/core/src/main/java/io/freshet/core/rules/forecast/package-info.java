/** When each source usually lands. What is learned never opens a gate. */
@NullMarked
package io.freshet.core.rules.forecast;

import org.jspecify.annotations.NullMarked;
