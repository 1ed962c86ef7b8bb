package io.freshet.bench;

import java.io.IOException;

/** Some work to measure. */
interface Work<T> {
  T run() throws IOException, InterruptedException;
}
