/** The HTTP API, free of any server: Azure and the local host both hand it plain requests. */
@NullMarked
package io.freshet.app.api;

import org.jspecify.annotations.NullMarked;
