package io.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.FreshetException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;

/**
 * Runs a check on many seeded inputs. {@code -Dfreshet.fuzz.scale=N} multiplies the rounds, and
 * {@code -Dfreshet.fuzz.seed=N} gives the first round's seed.
 */
public final class Fuzz {
  private static final int SCALE = Integer.getInteger("freshet.fuzz.scale", 1);
  private static final long FIRST_SEED = Long.getLong("freshet.fuzz.seed", 0);

  /** Far longer than any round takes, so that only a hang reaches it. */
  private static final long HANG_SECONDS = 60;

  private Fuzz() {}

  /**
   * Fails with the first seed for each kind of failure, or if the inputs were all taken or all
   * refused, since they would then prove little.
   *
   * @param round returns whether its input was taken, and throws unless a refusal was a clear one
   */
  public static void run(String what, int rounds, Predicate<Mutator> round) {
    Map<String, AssertionError> failures = new LinkedHashMap<>();
    int taken = 0;
    ExecutorService worker = Executors.newSingleThreadExecutor(Fuzz::daemon);
    try {
      for (long seed = FIRST_SEED; seed < FIRST_SEED + (long) rounds * SCALE; seed++) {
        Mutator mutator = new Mutator(seed);
        try {
          taken +=
              worker.submit(() -> round.test(mutator)).get(HANG_SECONDS, TimeUnit.SECONDS) ? 1 : 0;
        } catch (ExecutionException e) {
          failures.putIfAbsent(kind(e.getCause()), failure(what, seed, mutator, e.getCause()));
        } catch (TimeoutException | InterruptedException e) {
          throw failure(what, seed, mutator, e);
        }
      }
    } finally {
      worker.shutdownNow();
    }
    System.out.println("Fuzzed " + what + ": " + rounds * SCALE + " rounds, " + taken + " taken");
    Assertions.assertAll(
        failures.values().stream()
            .map(
                failure ->
                    () -> {
                      throw failure;
                    }));
    assertThat(taken).as("inputs taken").isStrictlyBetween(0, rounds * SCALE);
  }

  /** Whether the work ends without a refusal. Any other failure is thrown. */
  public static boolean isTaken(Runnable work) {
    try {
      work.run();
      return true;
    } catch (FreshetException e) {
      assertThat(e.getMessage()).isNotBlank();
      assertNoBug(e.getMessage());
      return false;
    }
  }

  /** Where Freshet outlives a bug, it says so in these words. */
  public static void assertNoBug(String text) {
    int at = text.indexOf("Please report");
    if (at >= 0) {
      throw new AssertionError("A bug was caught: " + text.substring(Math.max(0, at - 100), at));
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "fuzz");
    thread.setDaemon(true);
    return thread;
  }

  private static String kind(Throwable error) {
    return error.getClass().getSimpleName()
        + " at "
        + Stream.of(error.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("io.freshet"))
            .findFirst()
            .map(Object::toString)
            .orElse("")
        + " "
        + String.valueOf(error.getMessage())
            .replaceFirst("(?s)^.*?(\\(\\w+Exception\\)|$).*", "$1");
  }

  private static AssertionError failure(String what, long seed, Mutator mutator, Throwable cause) {
    String report =
        "%s, seed %d: %s: %.300s%n  Input: %s"
            .formatted(what, seed, kind(cause), cause.getMessage(), mutator);
    // Maven's report ends at half a character.
    return new AssertionError(new String(report.getBytes(UTF_8), UTF_8), cause);
  }
}
