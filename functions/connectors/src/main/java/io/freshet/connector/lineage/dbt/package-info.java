/** Reads lineage from dbt's manifests. */
@NullMarked
package io.freshet.connector.lineage.dbt;

import org.jspecify.annotations.NullMarked;
