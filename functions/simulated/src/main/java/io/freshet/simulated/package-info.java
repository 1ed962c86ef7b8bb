/** Stand-ins for the platforms, on loopback, which follow their documented wire formats. */
@NullMarked
package io.freshet.simulated;

import org.jspecify.annotations.NullMarked;
