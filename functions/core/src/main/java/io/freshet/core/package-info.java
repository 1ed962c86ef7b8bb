/** The wiring of the use cases. Its packages are layers: model, rules, port, store and service. */
@NullMarked
package io.freshet.core;

import org.jspecify.annotations.NullMarked;
