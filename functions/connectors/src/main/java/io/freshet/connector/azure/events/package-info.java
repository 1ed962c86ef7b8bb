/** Reads ADLS and OneLake events, in the Event Grid and CloudEvents schemas. */
@NullMarked
package io.freshet.connector.azure.events;

import org.jspecify.annotations.NullMarked;
