package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.connector.azure.account.ConnectionString;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.simulated.SimulatedCommits;
import io.freshet.simulated.SimulatedDatabricks;
import io.freshet.simulated.SimulatedService;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the Delta protocol's rules for reading a table whose commits a catalog ratifies. */
class CatalogManagedIT extends DatabricksRig {
  private static final String ORDERS = "dbx.shop.silver.orders";
  private static final String STAGED = "_delta_log/_staged_commits/";
  private static final String PROTOCOL =
      "{\"protocol\":{\"minReaderVersion\":3,\"readerFeatures\":[\"catalogManaged\"]}}";

  private LakeFiles files;
  private TestTable log;
  private SimulatedDatabricks.Table managed;
  private SimulatedCommits catalog;

  @BeforeEach
  void create() {
    AzuriteAccount account = Azurite.shared().newAccount();
    LakeAddress container = account.createContainer("managed-" + UUID.randomUUID());
    files = Lakes.open(container, account.connectionString(), SignIn.of(Map.of()));
    log = new TestTable(files, "t");
    log.commit(at("03-02 08:00"), "CREATE TABLE", log.metadata(), PROTOCOL, TestTable.add(1));
    managed = databricks.table("shop.silver.orders", "abfss://m@other.dfs.core.windows.net/t");
    catalog = databricks.manage(managed);
    databricks.vend(
        managed,
        container + "/t",
        ConnectionString.parse(account.sasConnectionString("rl")).sas().orElseThrow(),
        at("03-09 00:00"));
  }

  private static String commit(String local, String operation, String action) {
    Fields info =
        new Fields()
            .text("operation", operation)
            .number("inCommitTimestamp", at(local).toEpochMilli());
    return new Fields().object("commitInfo", info) + "\n" + action + "\n";
  }

  private static String load(String local) {
    return commit(local, "WRITE", TestTable.add(10));
  }

  /** Proposes a commit, and returns its file's name. */
  private String stage(long version, String text) {
    String name = String.format(Locale.ROOT, "%020d.%s.json", version, UUID.randomUUID());
    log.file(STAGED + name, text);
    return name;
  }

  private void publish(long version, String text) {
    log.file(TestTable.commitFile(version), text);
  }

  private void assertAt(long version, String local) {
    assertThat(status(ORDERS)).as(asset(ORDERS).toString()).isEqualTo("fresh");
    assertThat(asset(ORDERS).path("latestVersion").asLong()).isEqualTo(version);
    assertThat(asset(ORDERS).path("lastDataChangeTime").asText()).isEqualTo(wire(local));
  }

  private void assertUnknown(String... said) {
    assertThat(status(ORDERS)).isEqualTo("unknown");
    assertThat(asset(ORDERS).path("reason").asText()).contains(said).doesNotContain("feature off");
    assertThat(status(A)).isEqualTo("fresh");
  }

  @Test
  void onlyRatifiedCommitsCountWhetherPublishedOrNot() {
    poll("03-02 12:00");
    assertAt(0, "03-02 08:00");
    stage(1, load("03-02 12:01"));
    poll("03-02 12:05");
    assertAt(0, "03-02 08:00");
    assertThat(status(ROLLUP)).isEqualTo("fresh");

    catalog.ratify(stage(1, load("03-02 12:06")));
    stage(2, load("03-02 12:07"));
    poll("03-02 12:10");
    assertAt(1, "03-02 12:06");
    assertThat(texts(asset(ROLLUP).path("rootCauses"))).containsExactly(ORDERS);
  }

  @Test
  void publishingACommitChangesNothing() {
    String text = load("03-02 08:30");
    String name = stage(1, text);
    catalog.ratify(name);
    poll("03-02 12:00");
    publish(1, text);
    catalog.backfilled();
    poll("03-02 12:05");
    assertAt(1, "03-02 08:30");

    files.delete("t/" + STAGED + name);
    poll("03-02 12:10");
    assertAt(1, "03-02 08:30");
    assertThat(status(ROLLUP)).isEqualTo("fresh");
  }

  @Test
  void aCommitThatIsPublishedAndClearedAwayAfterTheCatalogAnsweredIsStillRead() {
    poll("03-02 12:00");
    catalog.ratify("00000000000000000001." + UUID.randomUUID() + ".json");
    publish(1, load("03-02 12:01"));
    poll("03-02 12:05");

    assertAt(1, "03-02 12:01");
  }

  @Test
  void theCatalogOutranksPublishedFiles() {
    catalog.ratify(stage(1, load("03-02 10:00")));
    publish(1, load("03-02 10:30"));
    publish(2, load("03-02 11:00"));
    log.nextIs(3).checkpoint();
    poll("03-02 12:00");
    assertAt(1, "03-02 10:00");
    poll("03-02 12:05");
    assertAt(1, "03-02 10:00");
  }

  @Test
  void anUnpublishedLoadOpensAGateUnlessAnUnpublishedDeleteTookIt() {
    startGate("sources: [" + ORDERS + "]");
    String add = TestTable.add(10);
    catalog
        .ratify(stage(1, commit("03-03 01:00", "WRITE", add)))
        .ratify(stage(2, commit("03-03 01:01", "MERGE", add.replace("\"add\"", "\"remove\""))));
    poll("03-03 01:05");
    assertThat(markers()).isEmpty();

    catalog.ratify(stage(3, load("03-03 01:06")));
    poll("03-03 01:10");
    assertThat(markers()).hasSize(1);
  }

  @Test
  void aRatifiedCommitThatIsMissingOrCutOffIsNotPassedOver() {
    poll("03-02 12:00");
    String name = "00000000000000000001." + UUID.randomUUID() + ".json";
    catalog.ratify(name);
    poll("03-02 12:05");
    assertUnknown("commit 1 is missing");

    log.file(STAGED + name, "{\"commitInfo\":{\"timest");
    poll("03-02 12:10");
    assertUnknown(name, "corrupt");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../../../other/_delta_log/00000000000000000001.json",
        "00000000000000000001.a/../../00000000000000000000.json",
        "00000000000000000001.%2e%2e.json",
        "https://example.com/00000000000000000001.a.json",
        "00000000000000000002.0f707846-cd18-4e01-b40e-84ee0ae987b0.json",
        ""
      })
  void aFileNameFromTheCatalogChoosesNoOtherFile(String name) {
    new TestTable(files, "other").nextIs(1).append(at("03-02 10:00"));
    catalog.ratify(name);
    poll("03-02 12:00");

    assertUnknown("not the name of a staged commit");
  }

  @Test
  void withoutTheDeltaApiItIsUnknown() {
    poll("03-02 12:00");
    databricksServer.answerWith("/delta/v1/", 1, new SimulatedService.Answer(404, Map.of(), "{}"));
    poll("03-02 12:05");
    assertUnknown("HTTP 404", "Delta API");

    databricksServer.rewriteAnswers(body -> body.replace("latest-table-version", "renamed"));
    poll("03-02 12:10");
    assertUnknown("latest version");

    databricksServer.rewriteAnswers(body -> body);
    poll("03-02 12:15");
    assertAt(0, "03-02 08:00");
  }

  @Test
  void commitsOfAnotherTableOfThatNameAreNotTaken() {
    databricksServer.rewriteAnswers(
        body -> body.replace("\"table-uuid\":\"", "\"table-uuid\":\"0"));
    poll("03-02 12:00");

    assertUnknown("another table");
  }

  @Test
  void theLogAloneIsNeverTrustedBeforeOrAfterTheCatalogIsAsked() {
    managed.fields().node().remove("properties");
    poll("03-02 12:00");
    assertUnknown("catalog-managed");

    databricks.manage(managed);
    poll("03-02 12:05");
    assertAt(0, "03-02 08:00");

    managed.fields().node().remove("properties");
    poll("03-02 12:10");
    assertUnknown("catalog-managed");
  }

  @Test
  void aTableThatIsAlsoInALakeIsStillReadThroughItsCatalog() {
    managed.fields().text("storage_location", TestEvents.ADLS_URL + "/Tables/dbo/b");
    TestTable inLake = table("b");
    inLake.commit(at("03-02 08:00"), "CREATE TABLE", inLake.metadata(), PROTOCOL);
    catalog.ratify(stage(1, load("03-02 10:00")));
    poll("03-02 12:00");

    assertAt(1, "03-02 10:00");
    assertThat(asset(B).path("reason").asText()).contains("Databricks platform");
  }
}
