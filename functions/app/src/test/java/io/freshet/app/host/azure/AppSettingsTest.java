package io.freshet.app.host.azure;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "0 */5 * * * *, PT5M",
    "*/30 * * * * *, PT1M",
    "0 7 * * * *, PT1H",
    "0 0 */2 * * *, PT2H",
    "0 */5 6-18 * * *, PT24H",
    "0 0 6 * * 1-5, P7D"
  })
  void theScheduleGivesTheLongestWaitBetweenPasses(String schedule, Duration interval) {
    assertThat(new AppSettings(Map.of("FRESHET_SCHEDULE", schedule)).interval())
        .isEqualTo(interval);
  }

  @Test
  void anIdentityBasedAccountGivesEachServiceItsAddress() {
    AppSettings settings =
        new AppSettings(
            Map.of(
                "AzureWebJobsStorage__accountName",
                "acme",
                "AzureWebJobsStorage__queueServiceUri",
                "https://q.queue.core.windows.net"));

    assertThat(settings.state()).isEqualTo("https://acme.table.core.windows.net");
    assertThat(settings.service("queue")).isEqualTo("https://q.queue.core.windows.net");
  }

  @Test
  void aBrokenConfigShowsInHealth() {
    Response health = health(Map.of("FRESHET_CONFIG", "lakez: {}"));

    assertThat(health.status()).isEqualTo(503);
    assertThat(health.body()).contains("FRESHET_CONFIG, line 1", "nearest known key is lakes");
  }

  @Test
  void aConfigThatIsNotBase64AfterItsPrefixIsNamed() {
    assertThat(health(Map.of("FRESHET_CONFIG", "base64:lakes!")).body())
        .contains("FRESHET_CONFIG", "is not base64");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FRESHET_CONFIG", "FRESHET_STATE", "AzureWebJobsStorage"})
  void aSettingThatDidNotResolveNamesItsVaultAndSecret(String name) {
    Map<String, String> settings = new HashMap<>(Map.of("FRESHET_CONFIG", "lakes: {a: {url: a}}"));
    settings.put(name, "@Microsoft.KeyVault(VaultName=acme;SecretName=the-one)");

    assertThat(health(settings).body()).contains(name, "the secret the-one in the Key Vault acme");
  }

  private static Response health(Map<String, String> settings) {
    Map<String, String> withKey = new HashMap<>(settings);
    withKey.put("FRESHET_READ_KEYS", "k");
    return new AzureHost(new AppSettings(withKey))
        .api.handle(
            new Request("GET", "", "/api/v1/health", Map.of(), Map.of("x-api-key", "k"), ""),
            bug -> {
              throw bug;
            });
  }
}
