package io.freshet.infra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.config.Config;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a template that {@code tools/check-infra.sh} compiled would deploy. */
record Deployment(List<Resource> resources, JsonNode outputs) {
  static final String GROUP = "/subscriptions/home/resourceGroups/freshet";

  private static final Path COMPILED = Shared.ROOT.resolve(".tools/infra");
  private static final Map<String, String> ROLES =
      Map.of(
          "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1", "Blob Data Reader",
          "ba92f5b4-2d11-453d-a403-e96b0029c9fe", "Blob Data Contributor",
          "b7e6dc6d-f1e8-4753-8033-0f276bb0955b", "Blob Data Owner",
          "c6a89b2d-59bc-44d0-9896-0f6e12d7b80a", "Queue Data Message Sender",
          "974c5e8b-45b9-4653-ba55-5f855dd0fb88", "Queue Data Contributor",
          "0a9a7e1f-b9d0-4cc4-a60d-0319b160aaa3", "Table Data Contributor",
          "4633458b-17de-408a-b874-0445c86b69e6", "Secrets User",
          "b86a8fe4-44ce-4948-aee5-eccb2c155cd7", "Secrets Officer",
          "3913510d-42f4-4e42-8a64-420c390055eb", "Metrics Publisher");

  /** The main template on an example's parameters, with some replaced from a JSON object. */
  static Deployment example(String name, String changes) {
    return of("main", compiled(name + ".parameters").withObject("/parameters"), changes);
  }

  /** The main template on a config in JSON, and these other parameters. */
  static Deployment ofConfig(String config, String others) {
    ObjectNode parameters = Json.object();
    parameters.putObject("config").set("value", Json.parse("config", config));
    parameters.putObject("configText").put("value", config);
    return of("main", parameters, others);
  }

  static Deployment of(String name, ObjectNode parameters, String changes) {
    Json.parse("changes", changes)
        .forEachEntry((key, value) -> parameters.putObject(key).set("value", value));
    Template template = new Template(compiled(name), parameters, GROUP, Set.of());
    assertThat(template.resources()).extracting(Resource::id).doesNotHaveDuplicates();
    return new Deployment(template.resources(), template.outputs());
  }

  static JsonNode compiled(String name) {
    assumeTrue(Files.isDirectory(COMPILED), "./check has not compiled the Bicep");
    try (Stream<Path> sources = Files.walk(Shared.ROOT.resolve("infra"))) {
      sources
          .filter(
              file -> file.toString().matches(".*\\.bicep(param)?|.*(modules|logic-apps).*\\.json"))
          .forEach(
              file ->
                  assertThat(COMPILED.resolve(Shared.ROOT.relativize(file)))
                      .as("The compiled templates are out of date. Run ./check.")
                      .hasSameBinaryContentAs(file));
      return Json.parse(name, Files.readString(COMPILED.resolve(name + ".json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** By the last part of their type. */
  List<Resource> all(String type) {
    return resources.stream().filter(resource -> resource.type().endsWith("/" + type)).toList();
  }

  Resource one(String type) {
    assertThat(all(type)).as(type).hasSize(1);
    return all(type).get(0);
  }

  Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>();
    one("sites")
        .at("/properties/siteConfig/appSettings")
        .forEach(
            setting ->
                settings.put(setting.get("name").asText(), setting.get("value").textValue()));
    return settings;
  }

  /** The settings as the app sees them, with the secrets of this deployment filled in. */
  Map<String, String> environment() {
    Map<String, String> environment = settings();
    for (Resource secret : all("secrets")) {
      String reference =
          "@Microsoft.KeyVault(VaultName=%s;SecretName=%s)"
              .formatted(one("vaults").name(), secret.name());
      environment.replaceAll(
          (name, value) -> value.equals(reference) ? secret.text("/properties/value") : value);
    }
    return environment;
  }

  /** The config as the app reads it. */
  Config config() {
    return new ConfigReader(environment()).parse("FRESHET_CONFIG", configText(), null);
  }

  String configText() {
    String setting = settings().get("FRESHET_CONFIG");
    return setting.startsWith("base64:")
        ? new String(Base64.getDecoder().decode(setting.substring("base64:".length())), UTF_8)
        : setting;
  }

  /** Every role assignment, as "who: role on group/resource", with OWN for a generated name. */
  List<String> grants() {
    return all("roleAssignments").stream().map(Deployment::grant).toList();
  }

  static String role(Resource assignment) {
    return ROLES.get(assignment.text("/properties/roleDefinitionId").replaceFirst(".*/", ""));
  }

  static String grant(Resource assignment) {
    String scope =
        assignment
            .body()
            .path("scope")
            .asText()
            .replaceFirst("^[^/]*/", "")
            .replaceFirst("[a-z]+Services/default/", "")
            .replaceAll("freshet-?[0-9a-f]{13}", "OWN");
    return "%s: %s on %s/%s"
        .formatted(
            assignment.text("/properties/principalId"),
            role(assignment),
            assignment.group().replaceFirst(".*/", ""),
            scope);
  }
}
