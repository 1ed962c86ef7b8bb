/** Reads Unity Catalog's assets, their pipelines' updates, and their schedules from Databricks. */
@NullMarked
package io.freshet.connector.databricks;

import org.jspecify.annotations.NullMarked;
