/** Reads OpenLineage run events. */
@NullMarked
package io.freshet.connector.lineage.openlineage;

import org.jspecify.annotations.NullMarked;
