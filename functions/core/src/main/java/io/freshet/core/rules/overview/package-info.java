/** What needs a person's attention, across assets, gates and lakes. */
@NullMarked
package io.freshet.core.rules.overview;

import org.jspecify.annotations.NullMarked;
