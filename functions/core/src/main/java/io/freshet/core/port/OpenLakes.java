package io.freshet.core.port;

/** The files of each configured lake. No other address is ever read. */
public interface OpenLakes {
  /** Returns a lake's files without calling storage. */
  LakeFiles files(String lake);
}
