/** The graph of which assets feed which, built from the config and from what platforms say. */
@NullMarked
package io.freshet.core.rules.lineage;

import org.jspecify.annotations.NullMarked;
