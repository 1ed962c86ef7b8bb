/** What makes refreshes slow or costly, and the statements that fix it. */
@NullMarked
package io.freshet.core.rules.advice;

import org.jspecify.annotations.NullMarked;
