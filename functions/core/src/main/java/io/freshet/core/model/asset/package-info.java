/** Asset ids: how they are made, split and looked up. */
@NullMarked
package io.freshet.core.model.asset;

import org.jspecify.annotations.NullMarked;
