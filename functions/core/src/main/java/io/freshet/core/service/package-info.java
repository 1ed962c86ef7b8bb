/** One use case for each function. The packages below hold their steps. */
@NullMarked
package io.freshet.core.service;

import org.jspecify.annotations.NullMarked;
