/** What it means for a table to have landed. Gates, rules, forecasts and incidents all ask here. */
@NullMarked
package io.freshet.core.rules.landing;

import org.jspecify.annotations.NullMarked;
