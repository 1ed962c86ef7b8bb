/** Checks gates, publishes each marker once, starts refreshes and replays past days. */
@NullMarked
package io.freshet.core.service.gate;

import org.jspecify.annotations.NullMarked;
