/** The local host: all the functions in one process. */
@NullMarked
package io.freshet.cli.local;

import org.jspecify.annotations.NullMarked;
