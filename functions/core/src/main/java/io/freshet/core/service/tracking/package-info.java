/** Keeps the facts up to date, from events, scans of the lakes, platforms and reports. */
@NullMarked
package io.freshet.core.service.tracking;

import org.jspecify.annotations.NullMarked;
