/** The words of a verdict, and what the history keeps of it. */
@NullMarked
package io.freshet.core.model.verdict;

import org.jspecify.annotations.NullMarked;
