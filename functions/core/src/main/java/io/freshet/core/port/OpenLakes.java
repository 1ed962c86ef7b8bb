package io.freshet.core.port;

/** The files of each configured lake. No other address is ever read. */
public interface OpenLakes {
  /** Makes no storage call. */
  LakeFiles files(String lake);
}
