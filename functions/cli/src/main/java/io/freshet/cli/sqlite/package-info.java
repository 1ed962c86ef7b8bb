/** The local host's state, in one SQLite file. */
@NullMarked
package io.freshet.cli.sqlite;

import org.jspecify.annotations.NullMarked;
