package io.freshet.scenario;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;

class ManyRhythmsIT extends ManyRhythmsRig {
  private final AzuriteAccount account = Azurite.shared().newAccount();

  @BeforeEach
  void keepTheStateInTableStorage() {
    state = TableStore.open(account.connectionString(), SignIn.of(Map.of()));
  }

  @Override
  String createLake(String name) {
    return "url: '%s', connectionString: '%s'"
        .formatted(
            account.createContainer(name.toLowerCase(Locale.ROOT) + "-" + UUID.randomUUID()),
            account.connectionString());
  }
}
