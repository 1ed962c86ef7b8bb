package io.freshet.app.api;

import io.freshet.core.model.common.Fields;
import java.util.HashMap;
import java.util.Map;

/** An HTTP response. */
public record Response(int status, Map<String, String> headers, String body) {
  private static final Map<Integer, String> TITLES =
      Map.ofEntries(
          Map.entry(400, "Bad Request"),
          Map.entry(401, "Unauthorized"),
          Map.entry(403, "Forbidden"),
          Map.entry(404, "Not Found"),
          Map.entry(405, "Method Not Allowed"),
          Map.entry(409, "Conflict"),
          Map.entry(410, "Gone"),
          Map.entry(411, "Length Required"),
          Map.entry(413, "Content Too Large"),
          Map.entry(415, "Unsupported Media Type"),
          Map.entry(500, "Internal Server Error"),
          Map.entry(503, "Service Unavailable"));

  static Response json(int status, Fields body) {
    return of(status, "application/json", body.toString());
  }

  static Response of(int status, String mediaType, String body) {
    String type = mediaType.endsWith("json") ? mediaType : mediaType + "; charset=utf-8";
    return new Response(
        status,
        Map.of(
            "Content-Type", type, "Cache-Control", "no-store", "X-Content-Type-Options", "nosniff"),
        body);
  }

  /** Sends a browser to an address, which may be relative. */
  public static Response redirect(String location) {
    return of(302, "text/plain", "").with("Location", location);
  }

  /** An RFC 9457 problem document. */
  public static Response problem(int status, String detail) {
    return problem(status, detail, new Fields());
  }

  /** The refusal of a body over {@link Request#MAX_BODY}. */
  public static Response tooLarge() {
    return problem(413, "The body is over the limit of 8 MiB. Send it in parts.");
  }

  /** A problem document that also has these fields. */
  static Response problem(int status, String detail, Fields more) {
    return of(
        status,
        "application/problem+json",
        more.text("type", "about:blank")
            .text("title", TITLES.get(status))
            .number("status", status)
            .text("detail", detail)
            .toString());
  }

  Response with(String header, String value) {
    Map<String, String> next = new HashMap<>(headers);
    next.put(header, value);
    return new Response(status, next, body);
  }
}
