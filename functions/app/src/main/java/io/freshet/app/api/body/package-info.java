/** The JSON that the API and the command line print. Every name here is public contract. */
@NullMarked
package io.freshet.app.api.body;

import org.jspecify.annotations.NullMarked;
