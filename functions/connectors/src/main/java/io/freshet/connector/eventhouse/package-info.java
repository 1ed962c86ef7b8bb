/** Reads the entities, lineage and health of an Eventhouse or an Azure Data Explorer cluster. */
@NullMarked
package io.freshet.connector.eventhouse;

import org.jspecify.annotations.NullMarked;
