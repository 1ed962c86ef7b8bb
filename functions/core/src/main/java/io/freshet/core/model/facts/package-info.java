/** What has been observed or reported about tables. Every verdict is derived from these values. */
@NullMarked
package io.freshet.core.model.facts;

import org.jspecify.annotations.NullMarked;
