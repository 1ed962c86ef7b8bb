/** Lake files on a folder, on Blob Storage, and on ADLS Gen2 or OneLake. */
@NullMarked
package io.freshet.connector.azure.lake;

import org.jspecify.annotations.NullMarked;
