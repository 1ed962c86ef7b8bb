/** Sends changes to Teams, Slack and webhooks. */
@NullMarked
package io.freshet.connector.notify;

import org.jspecify.annotations.NullMarked;
