package io.freshet.connector.azure.account;

import io.freshet.core.model.common.FreshetException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A storage account's connection string. Each of the SDK's libraries has a parser of its own; this
 * one reads it alike for all of them, and never quotes it in an error.
 */
public final class ConnectionString {
  private static final String EMULATOR_ACCOUNT = "devstoreaccount1";

  /** This is no secret: Microsoft publishes it, and every emulator uses it. */
  private static final String EMULATOR_KEY =
      "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

  private final Map<String, String> settings;

  private ConnectionString(Map<String, String> settings) {
    this.settings = Map.copyOf(settings);
  }

  /** Whether the text is meant as a connection string and not as an address. */
  public static boolean matches(String text) {
    return text.matches("(?s)\\s*[A-Za-z]+\\s*=.*");
  }

  public static ConnectionString parse(String text) {
    Map<String, String> settings = new HashMap<>();
    for (String setting : text.split(";", -1)) {
      String[] pair = setting.split("=", 2);
      if (pair.length == 2) {
        settings.put(pair[0].strip().toLowerCase(Locale.ROOT), pair[1].strip());
      } else if (!setting.isBlank()) {
        throw invalid("is not a list of Name=value pairs");
      }
    }
    return new ConnectionString(settings);
  }

  /** A service's address, without a closing slash. */
  public String endpoint(Service service) {
    return checked(get(service.label() + "Endpoint").orElseGet(() -> usualEndpoint(service)));
  }

  /** {@code DfsEndpoint}, for a Data Lake address that does not follow from the blob one. */
  public Optional<String> dfsEndpoint() {
    return get("DfsEndpoint").map(ConnectionString::checked);
  }

  /** The shared access signature, as a query without its question mark. */
  public Optional<String> sas() {
    return get("SharedAccessSignature").map(sas -> sas.replaceFirst("^\\?", ""));
  }

  String accountName() {
    return isEmulator()
        ? EMULATOR_ACCOUNT
        : get("AccountName").orElseThrow(() -> invalid("has no AccountName"));
  }

  String accountKey() {
    if (isEmulator()) {
      return EMULATOR_KEY;
    }
    String key =
        get("AccountKey").orElseThrow(() -> invalid("has no AccountKey or SharedAccessSignature"));
    try {
      return Base64.getEncoder().encodeToString(Base64.getDecoder().decode(key));
    } catch (IllegalArgumentException e) {
      throw invalid("has an AccountKey that is not Base64");
    }
  }

  private String usualEndpoint(Service service) {
    if (isEmulator()) {
      String host = get("DevelopmentStorageProxyUri").orElse("http://127.0.0.1");
      return host.replaceFirst("/+$", "") + ":" + service.emulatorPort() + "/" + EMULATOR_ACCOUNT;
    }
    return get("DefaultEndpointsProtocol").orElse("https").toLowerCase(Locale.ROOT)
        + "://"
        + get("AccountName").orElseThrow(() -> invalid("names no " + service.label() + " endpoint"))
        + "."
        + service.label()
        + "."
        + get("EndpointSuffix").orElse("core.windows.net");
  }

  private boolean isEmulator() {
    return get("UseDevelopmentStorage").filter("true"::equalsIgnoreCase).isPresent();
  }

  private Optional<String> get(String name) {
    return Optional.ofNullable(settings.get(name.toLowerCase(Locale.ROOT)))
        .filter(value -> !value.isEmpty());
  }

  /** Endpoints appear in messages, so one may not carry a query or a password. */
  private static String checked(String endpoint) {
    if (!endpoint.matches("https?://[^/?#@][^?#@]*")) {
      throw invalid("has an endpoint that is not a plain http or https address");
    }
    try {
      return new URI(endpoint).toString().replaceFirst("/+$", "");
    } catch (URISyntaxException e) {
      throw invalid("has an endpoint that is not a valid address");
    }
  }

  private static FreshetException invalid(String problem) {
    return new FreshetException(
        "The connection string "
            + problem
            + ". Copy it whole from the storage account's Access keys page.");
  }
}
