package io.freshet.cli.local;

import static io.freshet.testkit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Api;
import io.freshet.app.api.Request;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.service.doctor.Finding;
import io.freshet.testkit.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's clock moves only when a test moves it, so no result depends on speed. */
class WebServerTest implements Api.Source {
  /** More than the buffers of a connection hold, so the server has to wait for its reader. */
  private static final int LARGE = 7 << 20;

  private static final String HOST = " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";
  private static final String DOCTOR = "GET /api/v1/doctor" + HOST + "\r\n";
  private static final String SMALL = "GET /api/v1/ui" + HOST + "\r\n";
  private static final String HALF_A_HEAD = "GET /api/v1/ui HTTP/1.1\r\nHo";
  private static final String POST = "POST /" + HOST + "Content-Length: ";
  private static final String HALF_A_BODY = POST + "9\r\n\r\n[";
  private static final String HALF_A_REFUSED_BODY =
      POST + "9\r\nOrigin: http://other.example\r\n\r\n[";

  private final AtomicLong nanos = new AtomicLong();
  private final WebServer server = new WebServer("127.0.0.1", 0, Map.of(), nanos::get);
  private final List<Socket> sockets = new ArrayList<>();
  private final List<RuntimeException> bugs = new CopyOnWriteArrayList<>();
  private volatile Supplier<String> doctor = () -> "x".repeat(LARGE);

  @Override
  public Freshet freshet() {
    throw new FreshetException("These tests call no route that needs a config.");
  }

  @Override
  public List<Finding> examine() {
    return List.of(Finding.failed(Finding.Check.CONFIG, "test", doctor.get()));
  }

  @BeforeEach
  void start() {
    server.start(this, bugs::add);
  }

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    server.close();
  }

  @Test
  void stalledReadersHoldNoHandler() {
    for (int i = 0; i <= WebServer.HANDLERS; i++) {
      assertThat(status(call(DOCTOR))).isEqualTo(200);
    }

    assertThat(status(call(SMALL))).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {HALF_A_HEAD, HALF_A_BODY, HALF_A_REFUSED_BODY})
  void stalledSendersHoldNoHandlerAndAreDropped(String request) {
    List<Socket> stalled = calls(2 * WebServer.HANDLERS, request);

    assertThat(status(call(SMALL))).isEqualTo(200);
    stalled.forEach(this::passTimeUntilDropped);
  }

  @Test
  void aStalledReaderIsDropped() {
    Socket reader = call(DOCTOR);
    assertThat(status(reader)).isEqualTo(200);

    // Reading would end the stall. Sending does not, and fails once the server has hung up.
    eventually(
        () -> {
          pass(Callers.PATIENCE);
          assertThat(trySend(reader, new byte[1])).isFalse();
        });
  }

  @Test
  void aSteadyReaderMayTakeLongerThanAStalledOne() throws IOException {
    doctor = () -> "x".repeat(4 * LARGE);
    Socket reader = call(DOCTOR);
    assertThat(status(reader)).isEqualTo(200);
    Socket stalled = call(HALF_A_HEAD);

    for (int i = 0; i < 3; i++) {
      pass(Callers.PATIENCE.minusSeconds(1));
      reader.getInputStream().skipNBytes(LARGE);
      // This is answered only after the stalled call, which came first, has been taken up.
      assertThat(status(call(SMALL))).isEqualTo(200);
    }
    eventually(() -> assertThat(isClosed(stalled)).isTrue());

    assertThat(reader.getInputStream().readAllBytes().length).isGreaterThan(LARGE);
  }

  @Test
  void slowHandlersAreWaitedForAndFewRunAtOnce() {
    AtomicInteger begun = new AtomicInteger();
    CompletableFuture<String> finding = new CompletableFuture<>();
    doctor =
        () -> {
          begun.incrementAndGet();
          return finding.join();
        };
    List<Socket> waiting = calls(WebServer.HANDLERS + 4, DOCTOR);
    eventually(() -> assertThat(begun).hasValue(WebServer.HANDLERS));
    assertThat(status(call("GET /" + HOST + "\r\n"))).isEqualTo(302);

    Socket stalled = call(HALF_A_HEAD);
    assertThat(isClosed(stalled)).isFalse();
    passTimeUntilDropped(stalled);
    assertThat(begun).hasValue(WebServer.HANDLERS);
    finding.complete("late");

    assertThat(waiting).allMatch(socket -> status(socket) == 200);
  }

  @Test
  void stalledCallersGiveUpTheirThreadsEarlyWhenAllAreTaken() {
    List<Socket> stalled = calls(Callers.THREADS, HALF_A_REFUSED_BODY);
    assertThat(stalled).allMatch(socket -> status(socket) == 403);
    Socket next = call(SMALL);

    pass(Callers.PATIENCE_WHEN_FULL.plusMillis(1));

    assertThat(status(next)).isEqualTo(200);
  }

  @Test
  void largeBodiesAndAnswersAreRefusedWhileMemoryIsFullUntilTheStalledGiveWay() {
    for (long held = 0; held < Callers.MEMORY; held += LARGE) {
      assertThat(status(call(DOCTOR))).isEqualTo(200);
    }

    assertThat(status(call(DOCTOR))).isEqualTo(503);
    assertThat(status(upload())).isEqualTo(503);
    assertThat(status(call(SMALL))).isEqualTo(200);

    pass(Callers.PATIENCE_WHEN_FULL.plusMillis(1));
    assertThat(status(upload())).isEqualTo(302);
    assertThat(status(call(DOCTOR))).isEqualTo(200);
  }

  @Test
  void aBugGoesToTheReporterAndFreesItsHandler() {
    RuntimeException bug = new IllegalStateException();
    doctor =
        () -> {
          throw bug;
        };

    assertThat(calls(WebServer.HANDLERS + 1, DOCTOR)).allMatch(socket -> status(socket) == 500);
    assertThat(bugs).hasSize(WebServer.HANDLERS + 1).containsOnly(bug);
  }

  private void pass(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  private void passTimeUntilDropped(Socket socket) {
    eventually(
        () -> {
          if (!isClosed(socket)) {
            pass(Callers.PATIENCE);
          }
          assertThat(isClosed(socket)).isTrue();
        });
  }

  private List<Socket> calls(int count, String request) {
    return Stream.generate(() -> call(request)).limit(count).toList();
  }

  private Socket upload() {
    Socket socket = call(POST + Request.MAX_BODY + "\r\n\r\n");
    assertThat(trySend(socket, new byte[Request.MAX_BODY])).isTrue();
    return socket;
  }

  private Socket call(String request) {
    Socket socket = new Socket();
    sockets.add(socket);
    try {
      socket.setReceiveBufferSize(64 << 10);
      socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
      socket.connect(new InetSocketAddress("127.0.0.1", URI.create(server.url()).getPort()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(trySend(socket, request.getBytes(UTF_8))).isTrue();
    return socket;
  }

  private static boolean trySend(Socket socket, byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Reads no further than the status code. */
  private static int status(Socket socket) {
    try {
      String start = new String(socket.getInputStream().readNBytes(12), UTF_8);
      assertThat(start).startsWith("HTTP/1.1 ");
      return Integer.parseInt(start.substring(9));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isClosed(Socket socket) {
    try {
      socket.setSoTimeout(20);
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      return true;
    } catch (SocketTimeoutException e) {
      return false;
    } catch (SocketException e) {
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
