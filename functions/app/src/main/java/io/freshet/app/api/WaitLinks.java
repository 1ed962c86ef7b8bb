package io.freshet.app.api;

import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Times;
import io.freshet.core.rules.gate.GateStatus;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Signs the address that a waiting flow polls, because Power Automate may drop the key when it
 * follows {@code Location}. A link shows one gate's state in one period, until it expires.
 */
final class WaitLinks {
  private static final Duration AFTER_THE_WINDOW = Duration.ofDays(2);

  private WaitLinks() {}

  static boolean isSigned(Request request) {
    return request.param("signature").isPresent();
  }

  /** A link keeps its expiry when it is followed, so that it cannot be renewed without a key. */
  static String to(Request request, GateStatus status, String until, Freshet freshet) {
    if (isSigned(request)) {
      return request.link(Map.of());
    }
    String period = status.period().id();
    String expires =
        Long.toString(
            Times.latest(freshet.clock().instant(), status.decision().window().end())
                .plus(AFTER_THE_WINDOW)
                .getEpochSecond());
    return request.link(
        Map.of(
            status.period().isWholeDay() && request.param("period").isEmpty() ? "date" : "period",
            period,
            "until",
            until,
            "expires",
            expires,
            "signature",
            signature(request, period, until, expires, freshet)));
  }

  static void verify(Request request, Freshet freshet) {
    String expires = request.param("expires").orElse("");
    String expected =
        signature(
            request,
            request.param("period").or(() -> request.param("date")).orElse(""),
            request.param("until").orElse(""),
            expires,
            freshet);
    if (!MessageDigest.isEqual(
        Hashes.sha256(expected), Hashes.sha256(request.param("signature").orElse("")))) {
      throw new HttpProblem(
          403, "This link's signature does not match. Use the Location header as it was given.");
    }
    if (freshet.clock().instant().getEpochSecond() > Long.parseLong(expires)) {
      throw new HttpProblem(
          403, "This link has expired. Ask for the gate again with the read key.");
    }
  }

  private static String signature(
      Request request, String period, String until, String expires, Freshet freshet) {
    String signed =
        new Fields()
            .texts("wait", List.of(Route.segments(request).get(1), period, until, expires))
            .toString();
    return HexFormat.of().formatHex(Hashes.hmac(freshet.signingKey().get(), signed));
  }
}
