/** Where a lake is, and which of its folders can be tables. */
@NullMarked
package io.freshet.core.model.lake;

import org.jspecify.annotations.NullMarked;
