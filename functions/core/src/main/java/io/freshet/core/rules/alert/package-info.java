/** Which problems need a person, and what has changed since the feed last spoke. */
@NullMarked
package io.freshet.core.rules.alert;

import org.jspecify.annotations.NullMarked;
