package io.freshet.infra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.Api;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Request;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The template against the functions that it hosts. */
class FunctionAppIT {
  private static final String ZIP = "functions/app/target/freshet-functions.zip";
  private static final String WITH_WEBHOOK =
      "{\"secrets\": {\"TEAMS_WEBHOOK\": \"https://chat.example/hook\"}}";

  private static Map<String, JsonNode> triggers() throws IOException {
    Map<String, JsonNode> triggers = new TreeMap<>();
    try (ZipFile zip = new ZipFile(Shared.ROOT.resolve(ZIP).toFile())) {
      for (ZipEntry entry :
          zip.stream().filter(file -> file.getName().endsWith("/function.json")).toList()) {
        String text = new String(zip.getInputStream(entry).readAllBytes(), UTF_8);
        triggers.put(
            entry.getName().split("/")[0], Json.parse("function.json", text).at("/bindings/0"));
      }
    }
    return triggers;
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "adls", "onelake"})
  void everySettingAndQueueThatATriggerNamesExists(String example) throws IOException {
    Deployment deployment = Deployment.example(example, "{}");
    Map<String, String> settings = deployment.settings();
    List<JsonNode> triggers = List.copyOf(triggers().values());

    assertThat(Pattern.compile("%(\\w+)%").matcher(triggers.toString()).results())
        .isNotEmpty()
        .allSatisfy(name -> assertThat(settings.get(name.group(1))).as(name.group()).isNotBlank());
    assertThat(triggers)
        .filteredOn(trigger -> trigger.has("connection"))
        .isNotEmpty()
        .allSatisfy(
            trigger -> {
              String connection = trigger.get("connection").asText();
              assertThat(settings)
                  .doesNotContainKey(connection)
                  .containsKey(
                      connection
                          + (trigger.has("queueName")
                              ? "__queueServiceUri"
                              : "__fullyQualifiedNamespace"))
                  .containsEntry(connection + "__credential", "managedidentity")
                  .containsEntry(connection + "__clientId", "the-client-id");
            });
    assertThat(deployment.all("queues"))
        .extracting(Resource::name)
        .containsExactlyInAnyOrderElementsOf(
            triggers.stream()
                .flatMap(trigger -> trigger.findValuesAsText("queueName").stream())
                .toList());
    assertThat(deployment.one("tables").name()).isEqualTo("freshet");
    assertThat(settings)
        .containsEntry("AZURE_CLIENT_ID", "the-client-id")
        .containsEntry(
            "AzureWebJobsStorage__tableServiceUri",
            "https://" + deployment.one("storageAccounts").name() + ".table.core.windows.net");
  }

  @Test
  void eventsGoToTheQueueThatTracksCommits() throws IOException {
    assertThat(Deployment.example("adls", "{}").all("eventSubscriptions"))
        .extracting(subscription -> subscription.body().findValue("queueName").asText())
        .containsOnly(triggers().get("TrackCommits").get("queueName").asText());
  }

  @Test
  void theEventstreamsFunctionIsOffWithoutOne() throws IOException {
    String function =
        triggers().entrySet().stream()
            .filter(entry -> entry.getValue().has("eventHubName"))
            .findFirst()
            .orElseThrow()
            .getKey();
    String disabled = "AzureWebJobs." + function + ".Disabled";

    assertThat(Deployment.example("adls", "{}").settings()).containsEntry(disabled, "true");
    assertThat(Deployment.example("onelake", "{}").settings())
        .containsEntry(disabled, "false")
        .containsEntry("FRESHET_EVENT_HUB", "es_example");
  }

  @Test
  void theAppReadsTheExampleConfigsWithSecretsFromTheVault() {
    Deployment adls = Deployment.example("adls", WITH_WEBHOOK);

    assertThat(adls.config().receivers()).hasSize(1);
    assertThat(adls.settings().toString() + adls.outputs()).doesNotContain("chat.example");
    assertThat(Deployment.example("onelake", "{}").config().gate("morning")).isPresent();
  }

  /** Only Azure knows whether an earlier deployment or a person has written the secret. */
  @Test
  void aSecretThatWasNeverGivenTurnsOffOnlyItsReceiver() {
    Deployment first = Deployment.example("adls", "{}");

    assertThat(first.all("secrets")).extracting(Resource::name).doesNotContain("teams-webhook");
    assertThat(first.config().gates()).isNotEmpty();
    assertThatThrownBy(() -> first.config().receivers().get(0).url().reveal())
        .hasMessageContainingAll("teams-webhook", first.one("vaults").name());
  }

  @Test
  void theConfigTravelsAsOneLineOfAsciiAndOtherSettingsAsUtf8() {
    String config = "{\"lakes\": {},\n \"rules\": [{\"match\": \"*\", \"owner\": \"Müller 东\"}]}";
    Deployment deployment = Deployment.ofConfig(config, "{}");

    assertThat(deployment.settings().get("FRESHET_CONFIG")).matches("[!-~]+");
    assertThat(deployment.configText()).isEqualTo(config);
    assertThat(deployment.settings()).containsEntry("LANG", "C.UTF-8");
  }

  /** Linux starts no process with a variable of over 128 KiB, its name included. */
  @ParameterizedTest
  @ValueSource(ints = {98_000, 98_290, 130_000})
  void encodingNeverMakesAConfigTooLongForAVariable(int length) {
    String config = "{\"lakes\": {}}" + " ".repeat(length - 13);
    Deployment deployment = Deployment.ofConfig(config, "{}");

    assertThat("FRESHET_CONFIG=" + deployment.settings().get("FRESHET_CONFIG"))
        .hasSizeLessThan(128 * 1024);
    assertThat(deployment.configText()).isEqualTo(config);
  }

  @Test
  void theJavaVersionIsAParameter() {
    String version = "/properties/functionAppConfig/runtime/version";

    assertThat(Deployment.example("onelake", "{}").one("sites").text(version)).isEqualTo("17");
    assertThat(
            Deployment.example("onelake", "{\"javaVersion\": \"21\"}").one("sites").text(version))
        .isEqualTo("21");
  }

  @ParameterizedTest
  @CsvSource({
    "adls, TrackCommits WriteMarkers",
    "onelake, TrackCommits WriteMarkers TrackCommitsFromEventHubs"
  })
  void alwaysReadyWarmsTheApiAndEachFunctionBetweenAnEventAndItsMarker(
      String example, String functions) throws IOException {
    JsonNode warm =
        Deployment.example(example, "{\"alwaysReady\": true}")
            .one("sites")
            .at("/properties/functionAppConfig/scaleAndConcurrency/alwaysReady");

    assertThat(triggers()).containsKeys(functions.split(" "));
    assertThat(warm.findValuesAsText("name"))
        .containsExactlyInAnyOrder(("http " + functions).replace(" ", " function:").split(" "));
    assertThat(warm.findValuesAsText("instanceCount")).containsOnly("1");
  }

  @Test
  void eventSubscriptionsComeAfterEverythingElse() {
    Deployment deployment = Deployment.example("adls", WITH_WEBHOOK);
    List<String> others =
        deployment.resources().stream()
            .filter(resource -> !resource.type().matches(".*/(eventSubscriptions|deployments)"))
            .map(Resource::id)
            .toList();

    assertThat(deployment.all("eventSubscriptions"))
        .hasSize(4)
        .allSatisfy(subscription -> assertThat(subscription.after()).containsAll(others));
  }

  @Test
  void theManualNamesEveryProviderToRegister() throws IOException {
    String manual = Files.readString(Shared.ROOT.resolve("docs/deploy.md"));

    assertThat(Deployment.example("adls", "{}").resources())
        .extracting(resource -> resource.type().split("/")[0])
        // Every subscription has these two from the start.
        .filteredOn(provider -> !provider.matches("Microsoft.(Resources|Authorization)"))
        .isNotEmpty()
        .allSatisfy(provider -> assertThat(manual).contains("`" + provider + "`"));
  }

  @Test
  void aConfigBlobIsInAContainerThatExists() {
    Deployment deployment = Deployment.example("onelake", "{\"configFromBlob\": true}");

    assertThat(deployment.settings())
        .containsEntry(
            "FRESHET_CONFIG",
            "https://"
                + deployment.one("storageAccounts").name()
                + ".blob.core.windows.net/config/freshet.yaml");
    assertThat(deployment.all("containers")).extracting(Resource::name).contains("config");
  }

  @Test
  void eachSecretIsTheKeyOfItsRole() {
    Deployment deployment = Deployment.example("onelake", "{}");
    Api.Source source = mock();
    when(source.freshet()).thenThrow(new FreshetException("Past the key check."));
    Api api = new Api(source, ApiKeys.required(deployment.environment()));
    Map<String, List<Integer>> answers = new TreeMap<>();
    for (Resource secret : deployment.all("secrets")) {
      Map<String, String> key = Map.of("x-api-key", secret.text("/properties/value"));
      answers.put(
          secret.name(),
          List.of("GET gates", "POST events", "POST gates/morning/hold").stream()
              .map(route -> route.split(" "))
              .map(route -> new Request(route[0], "", "/api/v1/" + route[1], Map.of(), key, ""))
              .map(request -> api.handle(request, bug -> {}).status())
              .toList());
    }

    assertThat(answers)
        .isEqualTo(
            Map.of(
                "freshet-read-key",
                List.of(503, 403, 403),
                "freshet-report-key",
                List.of(503, 503, 403),
                "freshet-admin-key",
                List.of(503, 503, 503)));
  }

  @Test
  void keysAreRandomAndNoSecretIsWrittenOverAnother() {
    Deployment first = Deployment.example("adls", WITH_WEBHOOK);
    Deployment second = Deployment.example("adls", "{}");

    assertThat(first.all("secrets"))
        .hasSize(4)
        .allMatch(secret -> secret.body().path("@options").has("onlyIfNotExists"));
    assertThat(second.all("secrets"))
        .hasSize(3)
        .extracting(secret -> secret.text("/properties/value"))
        .noneMatch(first.environment()::containsValue);
    assertThat(second.settings()).isEqualTo(first.settings());
  }

  @Test
  void nothingTakesAnAccountKeyOrPlainHttp() {
    Deployment deployment = Deployment.example("adls", "{}");

    assertThat(deployment.one("storageAccounts").text("/properties/allowSharedKeyAccess"))
        .isEqualTo("false");
    assertThat(deployment.one("storageAccounts").text("/properties/supportsHttpsTrafficOnly"))
        .isEqualTo("true");
    assertThat(deployment.one("components").text("/properties/DisableLocalAuth")).isEqualTo("true");
    assertThat(deployment.one("sites").text("/properties/httpsOnly")).isEqualTo("true");
  }

  @Test
  void theAppStartsAfterItsSecretsAndItsOwnRoles() {
    Deployment deployment = Deployment.example("onelake", "{}");

    assertThat(deployment.one("sites").after())
        .containsAll(deployment.all("secrets").stream().map(Resource::id).toList())
        .containsAll(deployment.all("roleAssignments").stream().map(Resource::id).toList());
  }

  @Test
  void entraSignInLeavesOpenOnlyWhatCannotSignIn() {
    Resource on =
        Deployment.example("onelake", "{\"entra\": {\"clientId\": \"id\"}}").one("config");

    assertThat(on.text("/properties/platform/enabled")).isEqualTo("true");
    assertThat(on.at("/properties/globalValidation/excludedPaths"))
        .extracting(JsonNode::asText)
        .containsExactly(
            "/api/v1/ui", "/api/v1/ui/*", "/api/v1/openapi.json", "/api/v1/gates/morning");
    assertThat(
            Deployment.example("onelake", "{}").one("config").text("/properties/platform/enabled"))
        .isEqualTo("false");
  }

  @Test
  void aSubnetAndAWarmInstanceAreOptional() {
    String warm = "/properties/functionAppConfig/scaleAndConcurrency/alwaysReady";
    Resource plain = Deployment.example("onelake", "{}").one("sites");
    Resource both =
        Deployment.example("onelake", "{\"subnetId\": \"/subnet\", \"alwaysReady\": true}")
            .one("sites");

    assertThat(plain.at(warm)).isEmpty();
    assertThat(plain.at("/properties/virtualNetworkSubnetId").isNull()).isTrue();
    assertThat(both.text(warm + "/0/name")).isEqualTo("http");
    assertThat(both.text("/properties/virtualNetworkSubnetId")).isEqualTo("/subnet");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 10, 15, 30})
  void theSilenceAlertWatchesTheTimerForSeveralPasses(int minutes) throws IOException {
    Deployment deployment =
        Deployment.example("onelake", "{\"minutesBetweenPasses\": " + minutes + "}");
    Resource alert = deployment.all("scheduledQueryRules").get(0);
    String watched = alert.text("/properties/criteria/allOf/0/query").split("\"")[1];

    assertThat(triggers().get(watched).path("type").asText()).isEqualTo("timerTrigger");
    assertThat(deployment.settings())
        .containsEntry("FRESHET_SCHEDULE", "0 */" + minutes + " * * * *");
    assertThat(Duration.parse(alert.text("/properties/windowSize")).toMinutes())
        .isGreaterThanOrEqualTo(4L * minutes);
  }

  @Test
  void bothAlertsReachTheRecipientsAndTheHostKeepsWhatTheyQuery() throws IOException {
    Deployment deployment = Deployment.example("onelake", "{}");
    Resource recipients = deployment.one("actionGroups");
    JsonNode logging =
        Json.parse("host.json", Files.readString(Shared.ROOT.resolve("host.json"))).get("logging");

    assertThat(deployment.all("scheduledQueryRules"))
        .allMatch(alert -> alert.text("/properties/actions/actionGroups/0").equals(recipients.id()))
        .extracting(alert -> alert.name().replaceFirst(".*-", ""))
        .containsExactly("silent", "poison");
    assertThat(recipients.text("/properties/emailReceivers/0/emailAddress"))
        .isEqualTo("data-platform@example.com");
    // Each finished run is logged as information, and a move to a poison queue as a warning.
    assertThat(logging.at("/logLevel/Host.Results").asText()).isEqualTo("Information");
    assertThat(logging.at("/logLevel/default").asText()).isIn("Information", "Warning");
    assertThat(logging.at("/applicationInsights/samplingSettings/isEnabled").asText())
        .isEqualTo("false");
  }

  @Test
  void theManualHasEveryParameterAndOutput() throws IOException {
    String manual = Files.readString(Shared.ROOT.resolve("docs/deploy.md"));

    for (String template : List.of("main", "refresh-model", "stale-views")) {
      for (String section : List.of("parameters", "outputs")) {
        Deployment.compiled(template)
            .path(section)
            .forEachEntry((name, value) -> assertThat(manual).contains("`" + name + "`"));
      }
    }
  }

  @Test
  void theLongestNameFitsAzuresLimits() {
    Deployment deployment =
        Deployment.ofConfig(
            "{\"lakes\": {\"a\": {\"url\": \"abfss://c@%s.dfs.core.windows.net\"}}}"
                .formatted("a".repeat(24)),
            "{\"name\": \"Freshet-eu\"}");

    assertThat(deployment.one("storageAccounts").name()).matches("[a-z0-9]{3,24}");
    assertThat(deployment.one("vaults").name()).matches("[a-z][a-z0-9-]{2,23}");
    assertThat(deployment.resources()).allMatch(resource -> resource.name().length() <= 64);
  }

  @Test
  void azdSendsTheZipToTheApp() throws IOException {
    Path azd = Shared.ROOT.resolve("azure.yaml");
    String service = Deployment.example("main", "{}").one("sites").text("/tags/azd-service-name");

    assertThat(Files.readString(azd)).contains("\n  " + service + ":\n", "dist: " + ZIP + "\n");
  }
}
