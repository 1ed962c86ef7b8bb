/** The sample lakehouse that {@code freshet demo} writes. */
@NullMarked
package io.freshet.cli.demo;

import org.jspecify.annotations.NullMarked;
