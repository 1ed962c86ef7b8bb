package io.freshet.connector.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Secret;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.Base64;

/** Writes a change entry as a CloudEvent, and signs it as Standard Webhooks specifies. */
final class SignedEvents {
  private SignedEvents() {}

  /** Sets the request's headers, and returns the body that they sign. */
  static String sign(HttpRequest.Builder request, Posted change, Secret secret, Instant now) {
    String body =
        new Fields()
            .text("specversion", "1.0")
            .text("id", change.id())
            .text("source", "/freshet")
            .text("type", "io.freshet." + Words.wire(change.entry().type()))
            .text("subject", change.entry().about())
            .time("time", change.entry().time())
            .text("datacontenttype", "application/json")
            .object("data", change.fields())
            .toString();
    String timestamp = Long.toString(now.getEpochSecond());
    byte[] signature =
        Hashes.hmac(key(secret.reveal()), change.id() + "." + timestamp + "." + body);
    request
        .setHeader("Content-Type", "application/cloudevents+json; charset=utf-8")
        .header("webhook-timestamp", timestamp)
        .header("webhook-signature", "v1," + Base64.getEncoder().encodeToString(signature));
    return body;
  }

  /** A Standard Webhooks secret is base64 after a prefix. Any other secret is used as it is. */
  private static byte[] key(String secret) {
    boolean encoded =
        secret.matches("whsec_([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?");
    return encoded
        ? Base64.getDecoder().decode(secret.substring("whsec_".length()))
        : secret.getBytes(UTF_8);
  }
}
