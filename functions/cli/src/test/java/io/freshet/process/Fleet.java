package io.freshet.process;

import static io.freshet.testkit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Times;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Instances on one state, each started again when it dies. */
final class Fleet implements AutoCloseable {
  private final Path folder;
  private final String state;
  private final Random random;
  private final InstantSource clock;
  private final List<Child> running = new ArrayList<>();
  private final List<Child> all = new ArrayList<>();
  private Duration skipped = Duration.ZERO;
  private int kills;

  Fleet(Path folder, String state, int size, Random random, InstantSource clock) {
    this.clock = clock;
    this.folder = folder;
    this.state = state;
    this.random = random;
    IntStream.range(0, size).forEach(i -> running.add(start()));
  }

  private Child start() {
    Instant now = clock.instant().plus(skipped);
    all.add(Child.serving(folder, "--state", state, "--interval", "3s", "--now", Times.wire(now)));
    return all.get(all.size() - 1);
  }

  /** Waits until so many are serving, and returns those that are. */
  private List<Child> serving(int least) {
    List<Child> serving = new ArrayList<>();
    eventually(
        () -> {
          // One that starts while the state is out of reach says so and exits.
          running.replaceAll(child -> child.isAlive() ? child : start());
          serving.clear();
          running.stream().filter(Child::isServing).forEach(serving::add);
          assertThat(serving).as(this::logs).hasSizeGreaterThanOrEqualTo(least);
        });
    return serving;
  }

  List<Child> everyOne() {
    return serving(running.size());
  }

  Child any() {
    List<Child> serving = serving(1);
    return serving.get(random.nextInt(serving.size()));
  }

  void kill(Child child) {
    child.close();
    kills++;
  }

  int kills() {
    return kills;
  }

  /** Kills them all, and starts one whose clock is past any lease that the dead have held. */
  Child outliveLeases() {
    running.forEach(this::kill);
    running.subList(1, running.size()).clear();
    skipped = skipped.plusMinutes(10);
    return any();
  }

  String logs() {
    return all.stream().map(child -> child.out() + child.err()).collect(Collectors.joining("\n"));
  }

  @Override
  public void close() {
    running.forEach(Child::close);
  }
}
