package io.freshet.simulation;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stands between Freshet and its ports. Any call can be slow, fail, or be its instance's last. */
final class Faults {
  /** Each write between two reads leads to more reads, so without a limit it can feed itself. */
  private static final int MOST_MEDDLING = 30;

  private int meddled;

  /** Three tries, each with 3 seconds to connect and 15 of silence. */
  private static final Duration LONGEST_CALL = Duration.ofSeconds(54);

  private static final Set<String> READS =
      Set.of("get", "list", "stat", "open", "isFolder", "describeAll");

  private enum Fault {
    NONE,
    FAILS,
    REPLY_IS_LOST,
    /** The client tries again, and reports only how that went. */
    IS_REPEATED,
    TAKES_EFFECT_LATER
  }

  private final World world;
  private final Dice dice;
  private final Workload writers;
  private final Map<String, Instant> downUntil = new HashMap<>();

  /** Whose call is taking effect. */
  private Invocation caller;

  private Invocation.Upload upload;

  Faults(World world, Workload writers) {
    this.world = world;
    this.dice = world.dice;
    this.writers = writers;
  }

  Invocation caller() {
    return caller;
  }

  /** The upload of a marker that is taking effect, or null if the call is not one. */
  Invocation.Upload upload() {
    return upload;
  }

  void takeDown(String port, Duration time) {
    downUntil.put(port, world.now().plus(time));
    world.trace.note("fault", () -> port + " is down for " + time);
  }

  <T> T around(String name, Class<T> port, T real) {
    return Proxies.of(
        port, (proxy, method, arguments) -> new Call(name, real, method, arguments).make());
  }

  /** One call to a port. */
  private final class Call {
    private final Scheduler.Strand strand = world.scheduler.current();
    private final Invocation invocation = (Invocation) strand.owner;
    private final String port;
    private final Object real;
    private final Method method;
    private final Object[] arguments;
    private final boolean writes;
    private final double risk;
    private Invocation.Upload own;
    private Duration timeLeft = LONGEST_CALL;

    Call(String port, Object real, Method method, Object[] arguments) {
      this.port = port;
      this.real = real;
      this.method = method;
      this.arguments = arguments;
      writes = !READS.contains(method.getName());
      // Writes are few and are where the protocols are, a marker's above all.
      boolean publishes = port.equals("lake") || arguments[0].toString().startsWith("gate:");
      risk = !writes ? 1 : publishes ? 20 : 4;
    }

    Object make() {
      if (method.getName().equals("createIfAbsent")
          && arguments[0].toString().startsWith("Files/ready/")) {
        own = new Invocation.Upload(strand);
        invocation.unrecorded.add(own);
      }
      try {
        travel();
        Fault fault = draw();
        Object result = suffer(fault);
        travel();
        if (writes && real instanceof StateStore && !Optional.empty().equals(result)) {
          invocation.unrecorded.removeIf(tried -> tried.strand == strand);
        }
        return result;
      } catch (StorageException | Instance.Killed e) {
        trouble();
        throw e;
      }
    }

    private Fault draw() {
      if (world.now().isBefore(downUntil.getOrDefault(port, Instant.MIN))) {
        return Fault.FAILS;
      }
      if (!dice.chance(world.weather.failures() * risk)) {
        return Fault.NONE;
      }
      return writes ? Fault.values()[dice.between(1, Fault.values().length - 1)] : Fault.FAILS;
    }

    private Object suffer(Fault fault) {
      if (fault == Fault.NONE) {
        return takeEffect();
      }
      trouble();
      world.trace.count("call " + fault);
      world.trace.note(invocation.name, () -> "! " + fault + ": " + this);
      if (fault == Fault.IS_REPEATED) {
        takeEffect();
        world.scheduler.sleep(dice.upTo(Duration.ofSeconds(3)));
        requireAlive();
        return takeEffect();
      } else if (fault == Fault.REPLY_IS_LOST) {
        if (arguments.length > 1 && arguments[1] instanceof Map<?, ?> rows && dice.chance(0.5)) {
          // Writing several rows is not atomic.
          Map<?, ?> some = new TreeMap<>(rows);
          some.keySet().removeIf(key -> dice.chance(0.5));
          arguments[1] = some;
        }
        takeEffect();
      } else if (fault == Fault.TAKES_EFFECT_LATER) {
        world.scheduler.after(dice.upTo(Duration.ofSeconds(30)), this::takeEffect);
      }
      throw StorageException.unavailable("The " + port + " did not answer.", null);
    }

    private Object takeEffect() {
      if (!writes
          && port.equals("lake")
          && dice.chance(world.weather.meddling())
          && meddled++ < MOST_MEDDLING) {
        writers.meddle(arguments[0].toString());
      }
      caller = invocation;
      upload = own;
      Object result = Proxies.call(real, method, arguments);
      if (writes || world.trace.detail == Trace.Detail.READS_TOO) {
        world.trace.note(invocation.name, () -> this + outcome(result));
      }
      return result;
    }

    /** The way to storage, or back. */
    private void travel() {
      requireAlive();
      if (dice.chance(world.weather.stalls() * Math.min(risk, 8))) {
        uploads().forEach(tried -> tried.stalled = true);
        world.trace.count("stalls");
        Duration stall = dice.upTo(timeLeft);
        timeLeft = timeLeft.minus(stall);
        world.scheduler.sleep(stall);
      } else if (!world.weather.latency().isZero()) {
        uploads().forEach(tried -> tried.stalled = true);
        world.scheduler.sleep(world.weather.latency().dividedBy(2));
      } else if (dice.chance(world.weather.jitter())) {
        world.scheduler.sleep(dice.upTo(Duration.ofMillis(60)));
      }
      if (!invocation.instance.dead && dice.chance(world.weather.kills() * risk / 2)) {
        invocation.instance.dead = true;
        world.trace.count("kills");
        world.trace.note(invocation.name, () -> "! KILLED at " + this);
      }
      requireAlive();
    }

    private void requireAlive() {
      if (invocation.instance.dead) {
        throw new Instance.Killed();
      }
    }

    private void trouble() {
      invocation.troubled = true;
      uploads().forEach(tried -> tried.failed = true);
    }

    private Stream<Invocation.Upload> uploads() {
      return invocation.unrecorded.stream().filter(tried -> tried.strand == strand);
    }

    @Override
    public String toString() {
      Stream<String> named =
          Stream.of(arguments)
              .limit(2)
              .filter(argument -> !(argument instanceof byte[] || argument instanceof Long))
              .map(
                  argument ->
                      argument instanceof Map<?, ?> rows
                          ? keys(rows.keySet())
                          : argument instanceof Collection<?> keys ? keys(keys) : "" + argument);
      return port + "." + method.getName() + " " + named.collect(Collectors.joining(" "));
    }
  }

  private static String keys(Collection<?> keys) {
    return keys.size() == 1 ? keys.iterator().next().toString() : keys.size() + " rows";
  }

  private static String outcome(Object result) {
    if (result instanceof Optional<?> optional) {
      return optional.isPresent() ? "" : " -> no";
    }
    if (result instanceof List<?> list) {
      return " -> " + list.size();
    }
    return result == null ? "" : " -> " + result;
  }
}
