package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.FreshetException;
import io.freshet.testkit.Inbox;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Azure leaves the text of a reference in a variable when it cannot resolve it. */
class UnresolvedSecretsTest extends GateRig {
  private static final String REFERENCE = "@Microsoft.KeyVault(VaultName=acme;SecretName=the-one)";
  private static final String NAMED = "the secret the-one in the Key Vault acme";

  @AutoClose private final Inbox hook = new Inbox();
  @AutoClose private final LoopbackServer service = new LoopbackServer(request -> Reply.empty(401));
  private String more = "";

  @Override
  String moreConfig() {
    return more;
  }

  private void openTheGateWith(String config) {
    more = config;
    startGate("");
    poll("03-03 00:30");
    bothLand("03-03 05:00");
    poll("03-03 05:01");
    assertThat(markers()).containsExactly(TUESDAY);
  }

  private String webhook() {
    return "notify: {hook: {type: webhook, url: '%s', secret: '${SECRET}', kinds: gateReady}}"
        .formatted(hook.url());
  }

  private void assertHealthAndDoctorName(String words) {
    assertThat(get("health").path("status").asText()).isEqualTo("degraded");
    assertThat(get("health").path("warnings").toString()).contains(words);
    assertThat(get("doctor").toString()).contains(words);
  }

  @ParameterizedTest
  @CsvSource({
    REFERENCE + "," + NAMED,
    "@Microsoft.KeyVault(SecretName=the-one; VaultName=acme; SecretVersion=1a)," + NAMED,
    "@Microsoft.KeyVault(SecretUri=https://acme.vault.azure.net/secrets/the-one/)," + NAMED,
    "@microsoft.keyvault(secreturi=https://acme.vault.azure.cn/secrets/the-one/1a)," + NAMED,
    "@Microsoft.KeyVault(Vault=acme, Key Vault reference",
    "@Microsoft.AppConfiguration(Endpoint=https://a.azconfig.io; Key=k), App Configuration"
  })
  void nothingIsSignedWithAReference(String reference, String named) {
    environment.put("SECRET", reference);

    openTheGateWith(webhook());

    assertThat(hook.received()).isEmpty();
    assertHealthAndDoctorName(named);
  }

  @Test
  void whatAReceiverMissedIsSentOnceItsSecretResolves() {
    environment.put("SECRET", REFERENCE);
    openTheGateWith(webhook());
    assertThat(hook.received()).isEmpty();

    environment.put("SECRET", "the real secret");
    startGate("");
    poll("03-03 05:02");

    assertThat(hook.received()).singleElement().matches(sent -> sent.body().contains("gateReady"));
    assertThat(get("health").path("warnings").toString()).doesNotContain("hook");
  }

  @Test
  void aChatWithNoAddressStopsNoMarker() {
    environment.put("TEAMS", REFERENCE);

    openTheGateWith("notify: {chat: {type: teams, url: '${TEAMS}'}}");

    assertHealthAndDoctorName(NAMED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"databricks, catalogs: shop", "eventhouse, databases: Shop"})
  void aPlatformIsNotSentAReferenceAsItsToken(String platform) {
    environment.put("TOKEN", REFERENCE);

    openTheGateWith(
        "platforms: {other: {type: %s, url: '%s', token: '${TOKEN}'}}"
            .formatted(platform, service.url()));

    assertThat(service.requests()).isEmpty();
    assertHealthAndDoctorName(NAMED);
  }

  @Test
  void aLakeWithNoConnectionStringStopsNoOtherLake() {
    environment.put("CONNECTION", REFERENCE);
    start(
        """
          other: {url: '%s/account/lake', connectionString: '${CONNECTION}'}
        gates:
          morning: {sources: [sales.dbo.a, sales.dbo.b]}
          elsewhere: {sources: [sales.dbo.a], marker: 'other:ready/{date}.json'}
        """
            .formatted(service.url()));

    bothLand("03-03 05:00");
    poll("03-03 05:01");

    assertThat(markers()).containsExactly(TUESDAY);
    assertThat(service.requests()).isEmpty();
    assertHealthAndDoctorName(NAMED);
  }

  @Test
  void anyOtherValueThatIsAReferenceIsAnErrorInTheConfig() {
    environment.put("OWNER", REFERENCE);

    assertThatThrownBy(() -> start("rules: [{match: '*', owner: '${OWNER}'}]"))
        .isInstanceOf(FreshetException.class)
        .hasMessageContainingAll("freshet.yaml, line 6", "OWNER", NAMED);
  }

  @Test
  void keysThatDidNotResolveLeaveNoServerOpen() {
    environment.put("FRESHET_READ_KEYS", REFERENCE);
    start("");

    Response response = call("GET", "staleness", "", "x-api-key", REFERENCE);

    assertThat(response.status()).isEqualTo(401);
    assertThat(response.body()).contains("FRESHET_READ_KEYS", NAMED);
  }

  @Test
  void aReferenceBesideOtherKeysIsNoKeyAndShowsInHealth() {
    start("");
    pass();
    useKeys(ApiKeys.required(Map.of("FRESHET_READ_KEYS", "read," + REFERENCE)));

    Response refused = call("GET", "staleness", "", "x-api-key", REFERENCE);

    assertThat(refused.status()).isEqualTo(401);
    assertThat(refused.body()).contains(NAMED);
    assertThat(ok(call("GET", "health", "", "x-api-key", "read")).path("configErrors").toString())
        .contains("FRESHET_READ_KEYS", NAMED);
  }
}
