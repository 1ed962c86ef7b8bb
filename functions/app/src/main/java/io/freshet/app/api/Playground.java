package io.freshet.app.api;

import java.util.List;
import java.util.Map;

/** A sample lake that the page may write to. Only the demo has one. */
public interface Playground {
  /** What a visitor can do to an asset. */
  enum Move {
    LAND,
    ROLL_BACK,
    REFRESH
  }

  /** The moves that each asset allows now, by its id. */
  Map<String, List<Move>> moves();

  /**
   * Writes the commit, and returns once Freshet has read it. It refuses a move that is not allowed.
   */
  void play(Move move, String id);
}
