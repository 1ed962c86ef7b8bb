package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.connector.azure.account.ConnectionString;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import io.freshet.testkit.TestTable;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TableCredentialsIT extends DatabricksRig {
  @Test
  void aManagedTableIsDatedFromItsLogWithTemporaryCredentials() {
    AzuriteAccount account = Azurite.shared().newAccount();
    LakeAddress container = account.createContainer("managed-" + UUID.randomUUID());
    TestTable log =
        new TestTable(Lakes.open(container, account.connectionString(), SignIn.of(Map.of())), "t")
            .create(at("03-02 08:00"))
            .optimize(at("03-02 10:00"));
    String sas = ConnectionString.parse(account.sasConnectionString("rl")).sas().orElseThrow();
    databricks.vend(
        databricks.table("shop.silver.orders", "abfss://managed@other.dfs.core.windows.net/t"),
        container + "/t",
        sas,
        at("03-02 13:00"));
    poll("03-02 12:00");
    assertThat(status(ROLLUP)).isEqualTo("fresh");

    log.append(at("03-02 12:01"));
    poll("03-02 12:05");
    assertThat(texts(asset(ROLLUP).path("rootCauses"))).containsExactly("dbx.shop.silver.orders");
    assertThat(databricksServer.calls("credentials")).hasSize(1);
    poll("03-02 12:58");
    assertThat(databricksServer.calls("credentials")).hasSize(2);
  }
}
