package io.freshet.bench;

import static java.util.Objects.requireNonNull;

import io.freshet.core.port.LakeFiles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Records the calls to the lake and the state, and can add a delay to each. */
final class Meter {
  /**
   * One call.
   *
   * @param place the path, or the partition
   * @param detail where a listing starts, or the row's key
   * @param rows how many rows or names it wrote or returned
   */
  record Call(Class<?> port, String method, String place, String detail, int rows) {
    boolean isLake() {
      return port == LakeFiles.class;
    }

    boolean isListing() {
      return method.equals("list");
    }

    boolean isStateWrite() {
      return !isLake() && !isListing() && !method.equals("get");
    }

    /** The fewest that Table Storage needs: it lists 1,000 rows in one, and writes 100. */
    int tableRequests() {
      return 1 + Math.max(0, rows - 1) / (isListing() ? 1_000 : 100);
    }
  }

  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private final Duration delay;

  Meter(Duration delay) {
    this.delay = delay;
  }

  <T> T around(Class<T> port, T real) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, arguments) -> {
              if (!delay.isZero()) {
                Thread.sleep(delay.toMillis());
              }
              try {
                Object result = method.invoke(real, arguments);
                Object second = arguments.length > 1 ? arguments[1] : "";
                calls.add(
                    new Call(
                        port,
                        method.getName(),
                        arguments[0].toString(),
                        second instanceof String text ? text : "",
                        count(result instanceof List ? result : second)));
                return result;
              } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
              }
            }));
  }

  private static int count(Object rows) {
    if (rows instanceof Map<?, ?> map) {
      return map.size();
    }
    return rows instanceof Collection<?> collection ? collection.size() : 1;
  }

  /** Returns the calls so far, and forgets them. */
  List<Call> take() {
    List<Call> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }
}
