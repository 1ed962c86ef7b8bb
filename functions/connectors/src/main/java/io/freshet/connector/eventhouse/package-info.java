/**
 * Eventhouse and Azure Data Explorer: their entities, the KQL that joins them, and their health.
 */
@NullMarked
package io.freshet.connector.eventhouse;

import org.jspecify.annotations.NullMarked;
