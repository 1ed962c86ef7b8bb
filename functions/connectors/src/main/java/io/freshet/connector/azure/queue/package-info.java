/** The work queue on an Azure Storage queue. */
@NullMarked
package io.freshet.connector.azure.queue;

import org.jspecify.annotations.NullMarked;
