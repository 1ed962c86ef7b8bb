package io.freshet.app.host.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.service.doctor.Finding;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LastGoodConfigIT {
  @Test
  void anInstanceThatStartsOnABrokenConfigRunsTheLastGoodOne() {
    AzuriteAccount account = Azurite.shared().newAccount();
    LakeAddress container = account.createContainer("config");
    LakeFiles files = Lakes.open(container, account.connectionString(), SignIn.of(Map.of()));
    AppSettings settings =
        new AppSettings(
            Map.of(
                "AzureWebJobsStorage",
                account.connectionString(),
                "FRESHET_CONFIG",
                container + "/freshet.yaml"));
    files.createIfAbsent("freshet.yaml", "lakes: {good: {url: lake}}".getBytes(UTF_8));
    new AzureHost(settings).freshet();
    files.delete("freshet.yaml");
    files.createIfAbsent("freshet.yaml", "lakes: {bad: {urk: lake}}".getBytes(UTF_8));

    AzureHost restarted = new AzureHost(settings);

    assertThat(restarted.freshet().config().lake("good")).isPresent();
    assertThat(restarted.configErrors())
        .singleElement()
        .asString()
        .contains("freshet.yaml, line 1", "urk", "last good config");
    assertThat(restarted.examine()).singleElement().matches(Finding::isFailure);
  }
}
