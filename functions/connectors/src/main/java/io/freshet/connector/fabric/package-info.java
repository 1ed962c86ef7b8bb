/** Fabric's REST API: names and GUIDs, shortcuts, and jobs. */
@NullMarked
package io.freshet.connector.fabric;

import org.jspecify.annotations.NullMarked;
