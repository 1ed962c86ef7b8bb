/** Reads the few things that Freshet needs from Spark SQL. */
@NullMarked
package io.freshet.connector.sql;

import org.jspecify.annotations.NullMarked;
