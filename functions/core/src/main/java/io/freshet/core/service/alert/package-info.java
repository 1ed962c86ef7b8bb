/** Writes changes to the feed, and delivers them to each receiver in order. */
@NullMarked
package io.freshet.core.service.alert;

import org.jspecify.annotations.NullMarked;
