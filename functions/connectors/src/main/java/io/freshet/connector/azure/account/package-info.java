/** What blobs, tables and queues share: endpoints, signing, retries and error messages. */
@NullMarked
package io.freshet.connector.azure.account;

import org.jspecify.annotations.NullMarked;
