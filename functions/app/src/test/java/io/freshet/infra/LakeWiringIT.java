package io.freshet.infra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.events.Delivery;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.service.tracking.HintFinder;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.TestEvents;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The roles and event subscriptions that the template derives from a config. */
class LakeWiringIT {
  private static final String COMMIT = "_delta_log/00000000000000000007.json";
  private static final List<String> OWN_ROLES =
      List.of(
          "app: Blob Data Owner on freshet/storageAccounts/OWN",
          "app: Queue Data Contributor on freshet/storageAccounts/OWN",
          "app: Table Data Contributor on freshet/storageAccounts/OWN",
          "app: Secrets User on freshet/vaults/OWN",
          "app: Metrics Publisher on freshet/components/OWN");

  private static Deployment adls() {
    return Deployment.example(
        "adls", "{\"secrets\": {\"TEAMS_WEBHOOK\": \"https://chat.example\"}}");
  }

  @Test
  void theAdlsExampleGrantsTheseRolesAndNoOthers() {
    assertThat(adls().grants())
        .containsAll(OWN_ROLES)
        .filteredOn(grant -> !OWN_ROLES.contains(grant))
        .containsExactlyInAnyOrder(
            "app: Blob Data Reader on ingestion/storageAccounts/examplesources/containers/landing",
            "app: Blob Data Reader on ingestion/storageAccounts/examplesources/containers/clicks",
            "app: Blob Data Contributor on"
                + " warehouse/storageAccounts/examplewarehouse/containers/gold",
            "topic:examplesources-events: Queue Data Message Sender on freshet/storageAccounts/OWN",
            "topic:examplewarehouse-events: Queue Data Message Sender on"
                + " freshet/storageAccounts/OWN");
  }

  /** Whoever can write the package runs code as the app. */
  @Test
  void aTopicHasNoBlobRoleOnTheAccountThatHoldsTheCode() {
    Deployment deployment = adls();

    assertThat(
            deployment.one("sites").text("/properties/functionAppConfig/deployment/storage/value"))
        .startsWith("https://" + deployment.one("storageAccounts").name() + ".");
    assertThat(deployment.grants())
        .filteredOn(grant -> grant.startsWith("topic:"))
        .isNotEmpty()
        .noneMatch(grant -> grant.contains("Blob Data"));
  }

  /** Event Grid looks for a role on the account, and overlooks one on a queue or a container. */
  @Test
  void aTopicHasTheRoleForEachDestinationOnItsAccountBeforeItSubscribes() {
    Deployment deployment = adls();
    Map<String, String> roles =
        Map.of("StorageQueue", "Queue Data Message Sender", "StorageBlob", "Blob Data Contributor");

    assertThat(deployment.all("eventSubscriptions"))
        .hasSize(4)
        .allSatisfy(
            subscription -> {
              String topic = "topic:" + subscription.text("/name").split("/")[0];
              assertThat(subscription.body().findParents("endpointType"))
                  .isNotEmpty()
                  .allSatisfy(
                      destination ->
                          assertThat(deployment.all("roleAssignments"))
                              .filteredOn(role -> subscription.after().contains(role.id()))
                              .extracting(
                                  role -> role.text("/properties/principalId"),
                                  Deployment::role,
                                  Resource::scope)
                              .contains(
                                  tuple(
                                      topic,
                                      roles.get(destination.get("endpointType").asText()),
                                      destination.at("/properties/resourceId").asText())));
            });
  }

  /**
   * Azure refuses to move an assignment, and to make the same one under a second name. Released
   * deployments have these names, so any other rule would break a deployment over one.
   */
  @Test
  void aTopicsAssignmentIsNamedAfterItsScopePrincipalAndRole() {
    assertThat(adls().all("roleAssignments"))
        .filteredOn(role -> role.text("/properties/principalId").startsWith("topic:"))
        .isNotEmpty()
        .allSatisfy(
            role ->
                assertThat(role.name())
                    .isEqualTo(
                        ArmFunctions.apply(
                            "guid",
                            Stream.of(
                                    role.scope(),
                                    role.text("/properties/principalId"),
                                    role.text("/properties/roleDefinitionId")
                                        .replaceFirst(".*/", ""))
                                .map(ArmFunctions::json)
                                .toList())));
  }

  @Test
  void oneLakeGetsNoAzureRoleAndNoTopic() {
    Deployment deployment = Deployment.example("onelake", "{}");

    assertThat(deployment.grants()).containsExactlyInAnyOrderElementsOf(OWN_ROLES);
    assertThat(deployment.resources()).noneMatch(resource -> resource.type().contains("EventGrid"));
  }

  @Test
  void peopleGetOnlyWhatTheirJobNeeds() {
    assertThat(
            Deployment.example(
                    "onelake", "{\"operatorId\": \"operator\", \"reporterIds\": [\"notebook\"]}")
                .grants())
        .filteredOn(grant -> !OWN_ROLES.contains(grant))
        .containsExactlyInAnyOrder(
            "operator: Secrets Officer on freshet/vaults/OWN",
            "operator: Blob Data Contributor on freshet/storageAccounts/OWN/containers/config",
            "notebook: Secrets User on freshet/vaults/OWN/secrets/freshet-report-key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "'g': {'sources': ['a.t', 'b.t']}",
        "'g': {'sources': 'B.t', 'views': ['a.v']}",
        "'g': {'sources': [], 'views': ['c.v']}",
        "'g': {'sources': ['a.t'], 'marker': 'ready/{date}.json'}",
        "'g': {'sources': ['a.t'], 'marker': 'D : ready/{date}.json'}",
        "'g': {'sources': ['a.t'], 'marker': '${MARKERS}:ready/{date}.json'}",
        "'g': {'sources': ['a.t'], 'shadow': true}, 'h': {'sources': ['b.t'], 'shadow': 'no'}",
        "'g': {'<<': {'sources': 'c.t', 'shadow': true}, 'shadow': false}",
        "'g': {'<<': [{'sources': 'c.t'}, {'sources': 'a.t'}]}",
        "'g': {'<<': {'<<': {'marker': 'd:{date}.json'}}, 'sources': 'a.t'}",
        "'g': {'sources': ['fabric.dbo.t']}, 'h': {'sources': ['keyed.t']}",
        "'g': {'sources': ['a.t'], 'every': '1h', 'marker': 'c:ready/{period}.json'}",
        "'g': {'sources': ['Files.FX', 'a.t']}",
        "'g': {'sources': 'files.fx_old', 'marker': 'ready/{date}.json'}",
        "'g': {'sources': ['files.*_old']}",
        "'g': {'sources': 'c.t'}, 'h': {'after': 'G'}",
        "'g': {'sources': 'c.t'}, 'h': {'after': 'g', 'views': 'a.v'}",
        "'g': {'sources': 'c.t'}, 'h': {'after': 'g', 'marker': 'd:{date}.json'}",
        "'f': {'after': ['i', 'g']}, 'g': {'sources': 'a.t'},"
            + " 'h': {'sources': 'files.fx'}, 'i': {'after': 'h'}"
      })
  void rolesFollowTheConfigAsTheAppReadsIt(String gates) {
    assertRolesMatch(
        """
        {'lakes': {
          'a': {'url': 'abfss://one@acme.dfs.core.windows.net/a/'},
          'b': {'url': 'https://ACME.dfs.core.windows.net/one/b%%20c'},
          'c': {'url': 'https://flat.blob.core.windows.net/two'},
          'd': {'url': 'abfs://three@${ACCOUNT}.dfs.core.windows.net'},
          'keyed': {'url': 'https://keyed.blob.core.windows.net/four', 'connectionString': '${KEYED}'},
          'fabric': {'url': 'abfss://Team@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse'}},
         'files': {'fx': 'C:drop/fx_{date:yyyyMMdd}.csv', 'fx_old': 'd:old/*.csv'},
         'gates': {%s}}
        """
            .formatted(gates));
  }

  @Test
  void anOnlyLakeTakesTheMarkersWhateverTheSourcesAreCalled() {
    assertRolesMatch(
        "{'lakes': {'a': {'url': 'abfss://one@acme.dfs.core.windows.net'}}, 'gates': {'g':"
            + " {'sources': ['*.orders']}}}");
  }

  /** Bicep reads a key with no value as an empty string. */
  @Test
  void aKeyWithNoValueIsLeftOut() {
    String lakes =
        "{'lakes': {'a': {'url': 'abfss://one@acme.dfs.core.windows.net', 'connectionString': ''},"
            + " 'b': {'url': 'abfss://two@acme.dfs.core.windows.net'}}, 'gates': %s}";
    String grant = "app: Blob Data %s on freshet/storageAccounts/acme/containers/one";

    assertThat(Deployment.ofConfig(lakes.formatted("''").replace('\'', '"'), "{}").grants())
        .contains(grant.formatted("Reader"));
    assertThat(
            Deployment.ofConfig(
                    lakes.formatted("{'g': {'sources': '', 'views': 'a.v'}}").replace('\'', '"'),
                    "{}")
                .grants())
        .contains(grant.formatted("Contributor"));
  }

  private static void assertRolesMatch(String json) {
    Deployment deployment =
        Deployment.ofConfig(
            json.replace('\'', '"'),
            "{\"settings\": {\"ACCOUNT\": \"acme\", \"MARKERS\": \"c\"}, \"secrets\": {\"KEYED\":"
                + " \"k\"}}");
    Config config = deployment.config();
    Map<String, String> needed = new TreeMap<>();
    for (LakeConfig lake : config.lakes()) {
      LakeAddress address = lake.address();
      if (address.kind() != LakeAddress.Kind.ONE_LAKE && lake.connectionString() == null) {
        boolean writes =
            config.gates().stream()
                .anyMatch(gate -> !gate.shadow() && gate.marker().lake().equals(lake));
        needed.merge(
            address.account() + "/containers/" + address.container(),
            writes ? "Contributor" : "Reader",
            (one, other) -> one.equals(other) ? one : "Contributor");
      }
    }

    assertThat(deployment.grants())
        .filteredOn(grant -> grant.startsWith("app:") && !OWN_ROLES.contains(grant))
        .containsExactlyInAnyOrderElementsOf(
            needed.entrySet().stream()
                .map(
                    need ->
                        "app: Blob Data %s on freshet/storageAccounts/%s"
                            .formatted(need.getValue(), need.getKey()))
                .toList());
  }

  @Test
  void aTopicIsMadeBesideItsAccountUnlessThereIsOne() {
    Resource topic = adls().one("systemTopics");

    assertThat(topic.group()).endsWith("/warehouse");
    assertThat(topic.text("/location")).isEqualTo("region-of-examplewarehouse");
    assertThat(topic.text("/properties/source"))
        .isEqualTo(
            Resource.id(topic.group(), "Microsoft.Storage/storageAccounts", "examplewarehouse"));
  }

  @Test
  void anAccountCanBeInAnotherSubscriptionOrLeftToPolling() {
    Deployment deployment =
        Deployment.example(
            "adls",
            """
            {"accounts": {"examplesources": {"events": false},
                          "examplewarehouse": {"subscriptionId": "away", "resourceGroup": "there"}}}
            """);

    assertThat(deployment.all("eventSubscriptions"))
        .hasSize(2)
        .allMatch(
            subscription ->
                subscription.group().equals("/subscriptions/away/resourceGroups/there"));
    assertThat(deployment.grants())
        .anyMatch(grant -> grant.contains("examplesources/containers"))
        .noneMatch(grant -> grant.startsWith("topic:examplesources"));
  }

  @Test
  void subscriptionsWaitForTheirQueue() {
    Deployment deployment = adls();
    String account = deployment.one("storageAccounts").id();

    assertThat(deployment.all("eventSubscriptions"))
        .hasSize(4)
        .allSatisfy(
            subscription -> {
              assertThat(subscription.after())
                  .contains(
                      account
                          + "/queueServices/default/queues/"
                          + subscription.body().findValue("queueName").asText());
              assertThat(subscription.body().findValuesAsText("resourceId"))
                  .containsExactly(account);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "1, BlobRenamed, RenameFile, landing/erp/orders/" + COMMIT,
    "1, BlobCreated, PutBlob, landing/erp/orders/" + COMMIT,
    "1, BlobCreated, FlushWithClose, landing/erp/dbo/order lines/" + COMMIT,
    "1, BlobCreated, CopyBlob, clicks/" + COMMIT,
    "1, DirectoryDeleted, DeleteDirectory, landing/erp/orders",
    "1, DirectoryDeleted, DeleteDirectory, landing/erp/orders/_delta_log",
    "1, DirectoryRenamed, RenameDirectory, clicks/sessions",
    "0, BlobCreated, CreateFile, landing/erp/orders/" + COMMIT,
    "0, BlobCreated, SftpCreate, landing/erp/orders/" + COMMIT,
    "0, BlobDeleted, DeleteFile, landing/erp/orders/" + COMMIT,
    "0, BlobRenamed, RenameFile, landing/erp2/orders/" + COMMIT,
    "0, BlobRenamed, RenameFile, other/erp/orders/" + COMMIT,
    "0, BlobCreated, PutBlob, landing/erp/orders/part-0.parquet",
    "0, BlobCreated, PutBlob, landing/erp/ready/2026-03-02.json",
    "0, BlobCreated, FlushWithClose,"
        + " landing/erp/orders/_delta_log/.00000000000000000007.json.4b.tmp",
    "0, BlobCreated, PutBlob, landing/erp/orders/_delta_log/00000000000000000007.crc",
    "0, BlobCreated, PutBlob, landing/erp/orders/_delta_log/_last_checkpoint",
    "0, BlobCreated, PutBlob,"
        + " landing/erp/orders/_delta_log/00000000000000000010.checkpoint.a1.json",
    "0, BlobCreated, PutBlob,"
        + " landing/erp/orders/_delta_log/00000000000000000001.00000000000000000009.compacted.json",
    "0, BlobCreated, PutBlob,"
        + " landing/erp/orders/_delta_log/_staged_commits/00000000000000000007.a1.json",
    "0, DirectoryDeleted, DeleteDirectory, landing/erp/orders/day=2026-03-02",
    "0, DirectoryDeleted, DeleteDirectory, landing/erp/orders/_temporary/0",
    "0, DirectoryDeleted, DeleteDirectory, landing/erp/orders/_delta_log/_sidecars",
    "0, DirectoryDeleted, DeleteDirectory, landing/exports/old"
  })
  void theFiltersPassCommitsAndDeletionsOnceAndDropNoise(
      int deliveries, String type, String api, String path) {
    Deployment deployment = adls();
    String[] parts = path.split("/", 2);
    JsonNode event = TestEvents.storage("examplesources", parts[0], type, api, parts[1]).node();

    assertThat(deployment.all("eventSubscriptions"))
        .filteredOn(
            subscription ->
                subscription.text("/name").startsWith("examplesources")
                    && passes(subscription, event))
        .hasSize(deliveries);
    if (deliveries > 0) {
      Clock clock = Clock.systemUTC();
      FactStore facts = new FactStore(new MemoryStore(), clock, new WorkerPool());
      assertThat(
              new HintFinder(deployment.config(), facts, clock)
                  .hintsIn(Delivery.of(event).changes().get(0)))
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, BlobCreated, PutBlob, one/erp/drop/fx_20260303_a.csv",
    "1, BlobCreated, PutBlockList, one/erp/drop/fx_20260303.csv",
    "1, BlobCreated, FlushWithClose, one/erp/drop/fx_20260303.csv",
    "1, BlobCreated, SftpCommit, one/erp/drop/fx_20260303.csv",
    "1, BlobRenamed, SftpRename, one/erp/drop/fx_20260303.csv",
    "1, BlobRenamed, RenameFile, two/in box/2026/03/03/rates.json",
    "1, BlobCreated, PutBlob, two/plans/budget.xlsx",
    "0, BlobCreated, CreateFile, one/erp/drop/fx_20260303.csv",
    "0, BlobCreated, SftpCreate, one/erp/drop/fx_20260303.csv",
    "0, BlobCreated, SftpWrite, one/erp/drop/fx_20260303.csv",
    "0, BlobDeleted, DeleteFile, one/erp/drop/fx_20260303.csv",
    "0, BlobCreated, PutBlob, one/erp/drop/other.csv",
    "0, BlobCreated, PutBlob, two/drop/fx_20260303.csv",
    "0, BlobCreated, PutBlob, one/erp/orders/part-0.parquet",
    "0, BlobCreated, PutBlob, one/erp/Files/ready/hourly/2026-03-03T0400Z.json",
    "0, BlobCreated, PutBlob, two/in box/t/_delta_log/00000000000000000007.crc"
  })
  void theFiltersPassFinishedFilesOfTheConfigOnce(
      int deliveries, String type, String api, String path) {
    Deployment deployment =
        Deployment.ofConfig(
            """
            {"lakes": {"a": {"url": "abfss://one@acme.dfs.core.windows.net/erp"},
                       "b": {"url": "abfss://two@acme.dfs.core.windows.net"}},
             "files": {"fx": "A:drop/fx_{date:yyyyMMdd}*.csv",
                       "rates": "b: /in box/{date:yyyy/MM/dd}/rates.json",
                       "budget": "b:${PLANS}/budget.xlsx"}}
            """,
            "{\"settings\": {\"PLANS\": \"plans\"}}");
    String[] parts = path.split("/", 2);
    JsonNode event = TestEvents.storage("acme", parts[0], type, api, parts[1]).node();

    assertThat(deployment.all("eventSubscriptions"))
        .filteredOn(subscription -> passes(subscription, event))
        .hasSize(deliveries);
    if (deliveries > 0) {
      Clock clock = Clock.systemUTC();
      FactStore facts = new FactStore(new MemoryStore(), clock, new WorkerPool());
      assertThat(
              new HintFinder(deployment.config(), facts, clock)
                  .filesIn(Delivery.of(event).changes().get(0)))
          .hasSize(1);
    }
  }

  /** The paths name no lake, which an only lake allows, and are too long for a filter. */
  @ParameterizedTest
  @CsvSource({"0, 2", "1, 3", "20, 3", "21, 4", "45, 5"})
  void anyNumberOfFilesStaysWithinEventGridsLimits(int count, int expected) {
    List<String> folders =
        IntStream.range(0, count).mapToObj(i -> i + "/deep".repeat(110)).toList();
    String files =
        IntStream.range(0, count)
            .mapToObj(i -> "'f%d': '%s/{date:yyyyMMdd}.csv'".formatted(i, folders.get(i)))
            .collect(Collectors.joining(","));
    String config =
        "{'lakes': {'a': {'url': 'abfss://c@acme.dfs.core.windows.net'}}, 'files': {%s}}";
    List<Resource> subscriptions =
        Deployment.ofConfig(config.formatted(files).replace('\'', '"'), "{}")
            .all("eventSubscriptions");

    assertThat(subscriptions)
        .hasSize(expected)
        .allSatisfy(
            subscription ->
                assertThat(subscription.body().findValues("values"))
                    .flatMap(values -> values.valueStream().map(JsonNode::asText).toList())
                    .hasSizeLessThanOrEqualTo(25)
                    .allMatch(value -> value.length() <= 512));
    for (String folder : folders) {
      JsonNode event =
          TestEvents.storage("acme", "c", "BlobCreated", "PutBlob", folder + "/20260303.csv")
              .node();
      assertThat(subscriptions).filteredOn(subscription -> passes(subscription, event)).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20, 21})
  void anyNumberOfLakesStaysWithinEventGridsLimit(int count) {
    String lakes =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    "\"l"
                        + i
                        + "\": {\"url\": \"abfss://c@acme.dfs.core.windows.net/l%20"
                        + i
                        + "\"}")
            .collect(Collectors.joining(","));
    List<Resource> subscriptions =
        Deployment.ofConfig("{\"lakes\": {" + lakes + "}}", "{}").all("eventSubscriptions");
    JsonNode event =
        TestEvents.storage(
                "acme", "c", "BlobCreated", "PutBlob", "l " + (count - 1) + "/t/" + COMMIT)
            .node();

    assertThat(subscriptions)
        .anyMatch(subscription -> passes(subscription, event))
        .allMatch(
            subscription ->
                subscription.body().findValues("values").stream().mapToInt(JsonNode::size).sum()
                    <= 25);
  }

  /** Event Grid's rules: filters are ANDed, their values are ORed, and letter case is ignored. */
  private static boolean passes(Resource subscription, JsonNode event) {
    JsonNode filter = subscription.at("/properties/filter");
    assertThat(filter.properties())
        .extracting(Map.Entry::getKey)
        .isSubsetOf("includedEventTypes", "subjectEndsWith", "advancedFilters");
    return any(event.get("eventType"), filter.get("includedEventTypes"), String::equals)
        && lower(event.get("subject")).endsWith(lower(filter.path("subjectEndsWith")))
        && filter.path("advancedFilters").valueStream().allMatch(test -> holds(test, event));
  }

  private static boolean holds(JsonNode test, JsonNode event) {
    JsonNode value = event.requiredAt("/" + test.get("key").asText().replace('.', '/'));
    JsonNode values = test.get("values");
    return switch (test.get("operatorType").asText()) {
      case "StringBeginsWith" -> any(value, values, String::startsWith);
      case "StringContains" -> any(value, values, String::contains);
      case "StringNotContains" -> !any(value, values, String::contains);
      case "StringNotIn" -> !any(value, values, String::equals);
      default -> throw new IllegalArgumentException("Unknown operator in " + test);
    };
  }

  private static boolean any(JsonNode value, JsonNode values, BiPredicate<String, String> test) {
    return values.valueStream().anyMatch(other -> test.test(lower(value), lower(other)));
  }

  private static String lower(JsonNode text) {
    return text.asText().toLowerCase(Locale.ROOT);
  }
}
