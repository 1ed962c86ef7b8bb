package io.freshet.core.port;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The time in which an invocation may begin more work. */
public record Budget(InstantSource clock, Instant until) {
  /** This is for a command, which has no time limit and no queue to leave work to. */
  public static final Budget UNLIMITED =
      new Budget(InstantSource.fixed(Instant.EPOCH), Instant.MAX);

  /** An equal part of what is left, for the first of several steps, so that each gets some time. */
  public Budget sharedBy(int steps) {
    Instant now = clock.instant();
    return isUnlimited()
        ? this
        : new Budget(clock, now.plus(Duration.between(now, until).dividedBy(steps)));
  }

  public boolean isSpent() {
    return clock.instant().isAfter(until);
  }

  /**
   * Works on the items side by side, and returns those that there was no time for. The first is
   * always begun, so that work which is resumed gets to its end.
   */
  public <T> List<T> spendOn(Collection<T> items, Workers workers, Consumer<T> work) {
    List<T> all = List.copyOf(items);
    return workers
        .map(
            IntStream.range(0, all.size()).boxed().toList(),
            place -> {
              if (place > 0 && isSpent()) {
                return Optional.of(all.get(place));
              }
              work.accept(all.get(place));
              return Optional.<T>empty();
            })
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  public boolean isUnlimited() {
    return until.equals(Instant.MAX);
  }
}
