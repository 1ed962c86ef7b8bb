package io.freshet.bench;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.HttpMethod;
import com.microsoft.azure.functions.HttpRequestMessage;
import com.microsoft.azure.functions.HttpResponseMessage;
import com.microsoft.azure.functions.HttpStatusType;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Loads an unpacked Functions zip and calls its HTTP function, as Azure's Java worker does. It runs
 * in a process of its own, with nothing else on the class path but the Functions library.
 *
 * <p>It takes the zip's folder, a route with at most one parameter, a key and a number of calls. It
 * prints a line for each call, with its seconds, status and body, and then a line with the packages
 * that were loaded.
 */
public final class FunctionsWorker {
  private int status;
  private String body = "";

  private FunctionsWorker() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    long start = System.nanoTime();
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
    }
    ClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new));
    Thread.currentThread().setContextClassLoader(loader);
    Class<?> function = loader.loadClass("io.freshet.functions.ApiFunction");
    Method run = function.getMethod("run", HttpRequestMessage.class, ExecutionContext.class);
    ExecutionContext context =
        standIn(ExecutionContext.class, (self, method, values) -> Logger.getGlobal());
    for (int call = 0; call < Integer.parseInt(arguments[3]); call++) {
      FunctionsWorker exchange = new FunctionsWorker();
      run.invoke(
          function.getConstructor().newInstance(),
          exchange.request(arguments[1], arguments[2]),
          context);
      double seconds = Timings.secondsSince(start);
      System.out.println(seconds + " " + exchange.status + " " + exchange.body);
      start = System.nanoTime();
    }
    System.out.println(
        Stream.of(loader.getDefinedPackages())
            .map(Package::getName)
            .collect(Collectors.joining(" ")));
    System.exit(0);
  }

  private HttpRequestMessage<?> request(String route, String key) {
    String[] parts = route.split("[?=]", 3);
    Map<String, String> query = parts.length == 3 ? Map.of(parts[1], parts[2]) : Map.of();
    return standIn(
        HttpRequestMessage.class,
        (self, method, values) ->
            switch (method.getName()) {
              case "getUri" -> URI.create("http://127.0.0.1/api/v1/" + route);
              case "getHttpMethod" -> HttpMethod.GET;
              case "getHeaders" -> Map.of("x-api-key", key);
              case "getQueryParameters" -> query;
              case "getBody" -> Optional.empty();
              case "createResponseBuilder" -> response((HttpStatusType) values[0]);
              default -> throw new UnsupportedOperationException(method.getName());
            });
  }

  private HttpResponseMessage.Builder response(HttpStatusType type) {
    status = type.value();
    return standIn(
        HttpResponseMessage.Builder.class,
        (self, method, values) -> {
          if (method.getName().equals("body")) {
            body = (String) values[0];
          }
          return method.getName().equals("build") ? null : self;
        });
  }

  private static <T> T standIn(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
