/** What the connectors of platforms share: JSON over HTTPS, with tokens, retries and caching. */
@NullMarked
package io.freshet.connector.rest;

import org.jspecify.annotations.NullMarked;
