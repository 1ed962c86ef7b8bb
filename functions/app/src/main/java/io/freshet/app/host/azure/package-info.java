/** Builds Freshet from the settings of a function app. */
@NullMarked
package io.freshet.app.host.azure;

import org.jspecify.annotations.NullMarked;
