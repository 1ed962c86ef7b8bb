/** Which problems need a person, and which changes the feed has yet to announce. */
@NullMarked
package io.freshet.core.rules.alert;

import org.jspecify.annotations.NullMarked;
