/** Stored state in Azure Table Storage. */
@NullMarked
package io.freshet.connector.azure.state;

import org.jspecify.annotations.NullMarked;
