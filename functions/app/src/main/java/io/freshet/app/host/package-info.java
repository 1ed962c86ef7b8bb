/** What Azure and the local host share in running the use cases. */
@NullMarked
package io.freshet.app.host;

import org.jspecify.annotations.NullMarked;
