package io.freshet.testkit;

import io.freshet.core.port.SetClock;
import java.time.Instant;

/** A clock that moves only when told to. */
public final class TestClock implements SetClock {
  private volatile Instant now;

  public TestClock(Instant now) {
    this.now = now;
  }

  public void set(Instant next) {
    now = next;
  }

  @Override
  public Instant instant() {
    return now;
  }
}
