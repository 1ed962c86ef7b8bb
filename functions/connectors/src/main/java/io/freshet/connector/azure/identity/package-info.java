/** Who Freshet is when it calls Azure, and the tokens that prove it. */
@NullMarked
package io.freshet.connector.azure.identity;

import org.jspecify.annotations.NullMarked;
