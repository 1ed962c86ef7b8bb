/** Fabric: its REST API for names, shortcuts and jobs, and how its lineage names a table. */
@NullMarked
package io.freshet.connector.fabric;

import org.jspecify.annotations.NullMarked;
