package io.freshet.functions;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.HttpMethod;
import com.microsoft.azure.functions.HttpRequestMessage;
import com.microsoft.azure.functions.HttpResponseMessage;
import com.microsoft.azure.functions.HttpStatus;
import com.microsoft.azure.functions.HttpStatusType;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * A stand-in for Microsoft's Java worker, which no package registry has. It is a process of its
 * own, so that the app gets its settings and its charset as it does in Azure. Its class path holds
 * only the Functions library and these tests.
 */
final class JavaWorker {
  /** Asks for the names of the packages that the app has loaded. */
  static final String PACKAGES = "packages";

  /** One invocation. The input is a string, a list of strings or an {@link Http}. */
  record Call(String function, String entryPoint, Object input) implements Serializable {}

  /** A request as the host passes it on. The body is a string, bytes or null. */
  record Http(
      String method,
      String url,
      Map<String, String> headers,
      Map<String, String> query,
      Object body)
      implements Serializable {}

  record Answer(int status, Map<String, String> headers, String body) implements Serializable {}

  /** A function threw. This is text, because the host has none of the app's classes. */
  record Thrown(String what) implements Serializable {}

  /** A {@link Call} or {@link #PACKAGES}, with a number, since several can be under way. */
  record Asked(long id, Object question) implements Serializable {}

  record Begun(long id) implements Serializable {}

  record Done(long id, Object answer) implements Serializable {}

  private JavaWorker() {}

  /** Takes the app's jars, and answers what comes on standard input until that closes. */
  public static void main(String[] jars) throws Exception {
    ObjectOutputStream out = new ObjectOutputStream(System.out);
    out.flush();
    System.setOut(System.err);
    URL[] urls = new URL[jars.length];
    for (int i = 0; i < jars.length; i++) {
      urls[i] = Path.of(jars[i]).toUri().toURL();
    }
    ClassLoader app = new URLClassLoader(urls, JavaWorker.class.getClassLoader());
    ExecutorService threads = Executors.newCachedThreadPool();
    try (ObjectInputStream in = new ObjectInputStream(System.in)) {
      while (true) {
        Asked asked = (Asked) in.readObject();
        threads.execute(() -> answer(asked, app, out));
      }
    } catch (EOFException e) {
      System.exit(0);
    }
  }

  private static void answer(Asked asked, ClassLoader app, ObjectOutputStream out) {
    try {
      send(new Begun(asked.id()), out);
      Object answer =
          asked.question() instanceof Call call
              ? invoke(app, call)
              : Stream.of(app.getDefinedPackages()).map(Package::getName).toList();
      send(new Done(asked.id(), answer), out);
    } catch (Exception | LinkageError e) {
      // The host would otherwise wait for this answer for ever.
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static synchronized void send(Object message, ObjectOutputStream out) throws IOException {
    out.writeObject(message);
    out.reset();
    out.flush();
  }

  /** Each call gets a new function object, and the app's loader only while it lasts. */
  private static Object invoke(ClassLoader app, Call call) throws ReflectiveOperationException {
    int dot = call.entryPoint().lastIndexOf('.');
    Class<?> type = app.loadClass(call.entryPoint().substring(0, dot));
    Method method =
        Stream.of(type.getMethods())
            .filter(candidate -> candidate.getName().equals(call.entryPoint().substring(dot + 1)))
            .findFirst()
            .orElseThrow();
    Object input = call.input() instanceof Http http ? new Message(http) : call.input();
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(app);
    try {
      Object result =
          method.invoke(type.getConstructor().newInstance(), input, new Context(call.function()));
      return result instanceof Reply reply ? reply.answer() : null;
    } catch (InvocationTargetException e) {
      return new Thrown(e.getCause().toString());
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  private record Context(String getFunctionName) implements ExecutionContext {
    @Override
    public Logger getLogger() {
      return Logger.getLogger(getFunctionName);
    }

    @Override
    public String getInvocationId() {
      return "invocation";
    }
  }

  private record Message(Http http) implements HttpRequestMessage<Optional<String>> {
    /** The address still has its raw query, so this throws on one that is not strictly valid. */
    @Override
    public URI getUri() {
      return URI.create(http.url());
    }

    @Override
    public HttpMethod getHttpMethod() {
      return HttpMethod.value(http.method());
    }

    @Override
    public Map<String, String> getHeaders() {
      return http.headers();
    }

    @Override
    public Map<String, String> getQueryParameters() {
      return http.query();
    }

    @Override
    public Optional<String> getBody() {
      return Optional.ofNullable(
          http.body() instanceof byte[] bytes
              ? new String(bytes, Charset.defaultCharset())
              : (String) http.body());
    }

    @Override
    public HttpResponseMessage.Builder createResponseBuilder(HttpStatus status) {
      return new Reply().status(status);
    }

    @Override
    public HttpResponseMessage.Builder createResponseBuilder(HttpStatusType status) {
      return new Reply().status(status);
    }
  }

  private static final class Reply implements HttpResponseMessage, HttpResponseMessage.Builder {
    private final Map<String, String> headers = new HashMap<>();
    private HttpStatusType status;
    private Object body;

    /** The host writes a string unchanged, and a missing body as JSON. */
    Answer answer() {
      return new Answer(status.value(), headers, body == null ? "null" : (String) body);
    }

    @Override
    public HttpStatusType getStatus() {
      return status;
    }

    @Override
    public String getHeader(String name) {
      return headers.get(name);
    }

    @Override
    public Object getBody() {
      return body;
    }

    @Override
    public Builder status(HttpStatusType next) {
      status = next;
      return this;
    }

    @Override
    public Builder header(String name, String value) {
      headers.put(name, value);
      return this;
    }

    @Override
    public Builder body(Object next) {
      body = next;
      return this;
    }

    @Override
    public HttpResponseMessage build() {
      return this;
    }
  }
}
