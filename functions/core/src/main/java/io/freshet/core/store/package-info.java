/** Everything that Freshet keeps in the state store, and how it is encoded. */
@NullMarked
package io.freshet.core.store;

import org.jspecify.annotations.NullMarked;
