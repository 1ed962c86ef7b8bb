package io.freshet.core.service.tracking;

/** A listener that is told of each table that a pass has read, from many threads. */
public interface Progress {
  Progress NONE = (lake, done, total) -> {};

  void tablesRead(String lake, int done, int total);
}
