package io.freshet.connector.yaml;

import io.freshet.core.model.alert.ChangeType;
import io.freshet.core.model.config.ReceiverConfig;
import io.freshet.core.model.config.Secret;
import io.freshet.core.model.lake.LakeAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the {@code notify} section. No error repeats an address, since it may be a secret. */
final class ReceiverReader {
  private ReceiverReader() {}

  static List<ReceiverConfig> read(Section top) {
    List<ReceiverConfig> receivers = new ArrayList<>();
    top.forEach("notify", (name, setting) -> receivers.add(receiver(name, setting)));
    return List.copyOf(receivers);
  }

  private static ReceiverConfig receiver(String name, Setting setting) {
    Section section = setting.section(Keys.RECEIVER);
    ReceiverConfig.Type type =
        section.require("type", "teams").as(Values.oneOf(ReceiverConfig.Type.class));
    Secret url =
        section.require(
            "url",
            "${TEAMS_URL}",
            given -> given.secretOrMissing(value -> url(value, type)),
            Secret.missing(""));
    Setting secret =
        type == ReceiverConfig.Type.WEBHOOK
            ? section.require("secret", "${WEBHOOK_SECRET}")
            : section.get("secret").orElse(null);
    if (secret != null && type != ReceiverConfig.Type.WEBHOOK) {
      throw secret.error("only a webhook's messages are signed. Remove this key.");
    }
    Set<String> kinds = Set.copyOf(section.each("kinds", kind -> kind.as(ChangeType::parseName)));
    return new ReceiverConfig(
        setting.checked(() -> Values.name(name)),
        type,
        url,
        secret == null ? null : secret.secretOrMissing(Setting::secret),
        kinds.isEmpty() ? Set.of("incident") : kinds,
        Set.copyOf(section.texts("owners")));
  }

  private static Secret url(Setting setting, ReceiverConfig.Type type) {
    URI uri;
    try {
      uri = new URI(setting.text());
    } catch (URISyntaxException e) {
      throw setting.error("this is not a valid address. Copy it again, whole.");
    }
    boolean loopback = uri.getHost() != null && LakeAddress.isLoopback(uri.getHost());
    if (uri.getHost() == null
        || uri.getPort() > 65_535
        || !("https".equalsIgnoreCase(uri.getScheme())
            || (loopback && "http".equalsIgnoreCase(uri.getScheme())))) {
      throw setting.error(
          "notifications go only to https:// addresses, or to http:// on this machine. Correct"
              + " it.");
    }
    // Whoever has a chat's address can post to it, and a query usually holds a signature.
    boolean isSecret =
        !loopback
            && (type != ReceiverConfig.Type.WEBHOOK
                || uri.getRawQuery() != null
                || uri.getRawUserInfo() != null);
    return isSecret ? setting.secret() : new Secret(setting.text());
  }
}
