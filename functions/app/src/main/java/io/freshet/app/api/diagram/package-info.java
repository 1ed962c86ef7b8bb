/** The lineage as Mermaid, DOT and indented text. Names stay text in each. */
@NullMarked
package io.freshet.app.api.diagram;

import org.jspecify.annotations.NullMarked;
