package io.freshet.testkit;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Records the calls to a real port, and can fail one before or after it takes effect. */
public final class Tap {
  private final List<String> calls = Collections.synchronizedList(new ArrayList<>());
  private final AtomicLong listed = new AtomicLong();
  private volatile Consumer<String> before = call -> {};
  private volatile Consumer<String> after = call -> {};

  /** A call is written as its method's name and its text arguments, joined by spaces. */
  public <T> T around(Class<T> port, T real) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, arguments) -> {
              Stream<String> texts =
                  Stream.ofNullable(arguments)
                      .flatMap(Arrays::stream)
                      .filter(String.class::isInstance)
                      .map(String.class::cast);
              String call =
                  Stream.concat(Stream.of(method.getName()), texts)
                      .collect(Collectors.joining(" "));
              calls.add(call);
              before.accept(call);
              try {
                Object result = method.invoke(real, arguments);
                listed.addAndGet(result instanceof List<?> items ? items.size() : 0);
                after.accept(call);
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  /** Returns how many items the calls so far have listed, and starts again from 0. */
  public long takeListed() {
    return listed.getAndSet(0);
  }

  /** Returns the calls so far, and forgets them. */
  public List<String> take() {
    List<String> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }

  public void failBefore(Predicate<String> which, RuntimeException error) {
    before = failing(which, error);
  }

  public void failAfter(Predicate<String> which, RuntimeException error) {
    after = failing(which, error);
  }

  /** Runs something after each call, such as another worker's step. */
  public void afterEach(Consumer<String> action) {
    after = action;
  }

  private static Consumer<String> failing(Predicate<String> which, RuntimeException error) {
    return call -> {
      if (which.test(call)) {
        throw error;
      }
    };
  }

  public void heal() {
    before = call -> {};
    after = call -> {};
  }
}
