package io.freshet.app.host.azure;

import io.freshet.connector.azure.identity.SecretReferences;
import io.freshet.core.model.common.FreshetException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The function app's settings. */
public record AppSettings(Map<String, String> values) {
  /** The connection that the queue triggers use. */
  public static final String STORAGE = "AzureWebJobsStorage";

  private static final Pattern STEP = Pattern.compile("(?:\\*|0)/(\\d{1,2})");

  /** The environment. A Java system property of the same name wins. */
  static AppSettings ofProcess() {
    Map<String, String> values = new HashMap<>(System.getenv());
    System.getProperties()
        .stringPropertyNames()
        .forEach(name -> values.put(name, System.getProperty(name, "")));
    return new AppSettings(values);
  }

  /** Empty if it is unset or blank. A reference that Azure did not resolve is an error. */
  Optional<String> get(String name) {
    String setting = values.getOrDefault(name, "");
    Optional<String> unresolved = SecretReferences.problem(name, setting);
    // A config's text may mention a reference without being one.
    if (unresolved.isPresent() && setting.strip().startsWith("@")) {
      throw new FreshetException(unresolved.get());
    }
    return Optional.of(setting).filter(value -> !value.isBlank());
  }

  String state() {
    return get("FRESHET_STATE").orElseGet(() -> service("table"));
  }

  /** The connection string or address of one service of the app's own storage account. */
  String service(String name) {
    return get(STORAGE)
        .or(() -> get(STORAGE + "__" + name + "ServiceUri"))
        .or(
            () ->
                get(STORAGE + "__accountName")
                    .map(account -> "https://" + account + "." + name + ".core.windows.net"))
        .orElseThrow(
            () ->
                new FreshetException(
                    "The app has no storage account. Set " + STORAGE + "__accountName."));
  }

  /** An upper bound on the time between passes, from the fields of {@code FRESHET_SCHEDULE}. */
  public Duration interval() {
    String[] fields = get("FRESHET_SCHEDULE").orElse("0 */5 * * * *").strip().split("\\s+", -1);
    List<Duration> units = List.of(Duration.ofMinutes(1), Duration.ofHours(1));
    int first = Math.max(0, fields.length - 5);
    Duration interval = Duration.ofMinutes(1);
    for (int i = 0; first + i < fields.length; i++) {
      Matcher step = STEP.matcher(fields[first + i]);
      if (fields[first + i].equals("*")) {
        continue;
      }
      if (i >= units.size()) {
        return Duration.ofDays(7);
      }
      interval =
          units
              .get(i)
              .multipliedBy(
                  step.matches() ? Math.max(1, Long.parseLong(step.group(1))) : i == 0 ? 60 : 24);
    }
    return interval;
  }
}
