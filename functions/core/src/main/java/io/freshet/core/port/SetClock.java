package io.freshet.core.port;

import java.time.InstantSource;

/**
 * A clock that someone has set, as {@code --now} does. Commits that are dated after it stay hidden.
 * Under any other clock, a commit that can be read has happened.
 */
public interface SetClock extends InstantSource {
  static SetClock of(InstantSource clock) {
    return clock::instant;
  }
}
