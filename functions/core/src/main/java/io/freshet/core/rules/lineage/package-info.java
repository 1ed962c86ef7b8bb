/** Which assets feed which: reading what platforms say, and resolving it to a graph. */
@NullMarked
package io.freshet.core.rules.lineage;

import org.jspecify.annotations.NullMarked;
