package io.freshet.bench;

import static java.util.Objects.requireNonNull;

import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.StateStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports each call to the lake, the state and the queues, and can add a delay to it. */
final class Meter {
  /**
   * One call to a port.
   *
   * @param place the path, or the partition
   * @param rows how many rows or names it wrote or returned
   */
  record Call(Class<?> port, String method, String place, int rows) {
    boolean isLake() {
      return port == LakeFiles.class;
    }

    boolean isState() {
      return port == StateStore.class;
    }

    boolean isListing() {
      return method.equals("list");
    }

    boolean isStateWrite() {
      return isState() && !isListing() && !method.equals("get");
    }

    /** Whether it is to the partition of the tables' facts, or to a share of it. */
    boolean isToTables() {
      return isState() && place.startsWith("tables");
    }

    /** The fewest that Azure needs: it lists 5,000 names or 1,000 rows in one, and writes 100. */
    int requests() {
      if (isListing()) {
        return 1 + Math.max(0, rows - 1) / (isLake() ? 5_000 : 1_000);
      }
      return isStateWrite() ? (rows + 99) / 100 : 1;
    }
  }

  private volatile Duration delay = Duration.ZERO;
  private volatile Consumer<Call> listener = call -> {};

  /** From now on, each request takes this long, and each call is told to the listener. */
  void set(Duration perRequest, Consumer<Call> next) {
    delay = perRequest;
    listener = next;
  }

  /** The guard runs just before each call, and may stop it by throwing. */
  <T> T around(Class<T> port, T real, Runnable guard) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, arguments) -> {
              try {
                return method.getDeclaringClass() == Object.class
                    ? method.invoke(real, arguments)
                    : call(port, real, method, arguments, guard);
              } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
              }
            }));
  }

  private @Nullable Object call(
      Class<?> port, Object real, Method method, Object[] arguments, Runnable guard)
      throws ReflectiveOperationException, InterruptedException {
    Object second = arguments.length > 1 ? arguments[1] : "";
    // An empty batch sends no request.
    int first = Math.min(1, count(second));
    sleepFor(first);
    guard.run();
    Object result = method.invoke(real, arguments);
    boolean reads = result instanceof List || method.getName().equals("get");
    Call call =
        new Call(port, method.getName(), arguments[0].toString(), count(reads ? result : second));
    sleepFor(call.requests() - first);
    listener.accept(call);
    return result;
  }

  private void sleepFor(int requests) throws InterruptedException {
    long millis = delay.toMillis() * requests;
    if (millis > 0) {
      Thread.sleep(millis);
    }
  }

  private static int count(@Nullable Object rows) {
    if (rows instanceof Map<?, ?> map) {
      return map.size();
    }
    if (rows instanceof Optional<?> row) {
      return row.isPresent() ? 1 : 0;
    }
    return rows instanceof Collection<?> collection ? collection.size() : 1;
  }
}
