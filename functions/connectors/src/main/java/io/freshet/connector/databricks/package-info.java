/**
 * Databricks: Unity Catalog's assets, their pipelines' updates, and their schedules. It only reads.
 */
@NullMarked
package io.freshet.connector.databricks;

import org.jspecify.annotations.NullMarked;
