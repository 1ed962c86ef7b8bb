package io.freshet.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The JSON documents that describe Freshet. They hold no data, and so need no key. */
final class Documents {
  private Documents() {}

  /** Serves the resource that the request's last segment names. Only routed names get here. */
  static Response serve(Request request) {
    String name = Route.segments(request).get(0);
    try (InputStream in = requireNonNull(Documents.class.getResourceAsStream(name), name)) {
      return Response.of(200, "application/json", new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
