package io.freshet.testkit;

import io.freshet.simulated.SimulatedServer;
import io.freshet.simulated.SimulatedService;
import io.freshet.simulated.SimulatedService.Answer;
import io.freshet.simulated.SimulatedService.Call;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/**
 * Serves a simulated service, records its calls, and can be told to throttle, refuse or fail. Each
 * {@code text} picks the calls that have it in their method, path or body.
 */
public final class FaultyServer implements AutoCloseable {
  private record Fault(String text, Answer answer, AtomicInteger left) {}

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final SimulatedService service;
  private final SimulatedServer server;
  private volatile UnaryOperator<String> rewrite = body -> body;

  public FaultyServer(SimulatedService service) {
    this.service = service;
    server = SimulatedServer.start(this::answer);
  }

  public String url() {
    return server.url();
  }

  public List<Call> calls(String text) {
    return calls.stream().filter(call -> has(call, text)).toList();
  }

  public void answerWith(String text, int times, Answer answer) {
    faults.add(new Fault(text, answer, new AtomicInteger(times)));
  }

  public void throttle(String text, int times, int seconds) {
    String body = service.failure(429, "RequestBlocked").body();
    answerWith(text, times, new Answer(429, Map.of("Retry-After", "" + seconds), body));
  }

  public void refuse(String text) {
    answerWith(text, Integer.MAX_VALUE, service.failure(403, "Forbidden"));
  }

  public void goDown() {
    Answer down = new Answer(503, Map.of("Retry-After", "0"), "<html>Service Unavailable</html>");
    answerWith("", Integer.MAX_VALUE, down);
  }

  public void rewriteAnswers(UnaryOperator<String> change) {
    rewrite = change;
  }

  public void recover() {
    faults.clear();
  }

  private Answer answer(Call call) {
    calls.add(call);
    Answer answer =
        faults.stream()
            .filter(fault -> has(call, fault.text()) && fault.left().getAndDecrement() > 0)
            .map(Fault::answer)
            .findFirst()
            .orElseGet(() -> service.answer(call));
    return new Answer(answer.status(), answer.headers(), rewrite.apply(answer.body()));
  }

  private static boolean has(Call call, String text) {
    return (call.method() + " " + call.path() + " " + call.body()).contains(text);
  }

  @Override
  public void close() {
    server.close();
  }
}
