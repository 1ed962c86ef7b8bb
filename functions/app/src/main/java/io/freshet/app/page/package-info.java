/** The web page: its files, and the diagram as one self-contained file. */
@NullMarked
package io.freshet.app.page;

import org.jspecify.annotations.NullMarked;
