package io.freshet.connector.azure.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.freshet.connector.azure.account.Access;
import io.freshet.connector.azure.account.Service;
import io.freshet.connector.azure.account.Transport;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StateStore.Row;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import io.freshet.testkit.StateStoreContract;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableStoreIT extends StateStoreContract {
  private static final SignIn SIGN_IN = SignIn.of(Map.of());

  @Override
  protected StateStore newStore() {
    return TableStore.open(
        Azurite.shared().newAccount().connectionString(),
        text -> Access.of(Service.TABLE, text, SIGN_IN),
        new TableLimits(Transport.client()));
  }

  @Test
  void theLongestValueFitsUnderTheLongestKeys() {
    StateStore store = newStore();
    String key = "k".repeat(40_000);
    String value = "v".repeat(StateStore.MAX_VALUE_LENGTH);

    store.putAll(key, Map.of(key, value, key + "2", value));

    assertThat(store.get(key, key).filter(row -> row.value().equals(value)).isPresent()).isTrue();
  }

  @Test
  void theLargestTransactionFitsWithTheLongestAddresses() {
    StateStore store = newStore();
    // A colon is kept in a key, and may take three bytes in an address.
    String partition = ":".repeat(400);
    Map<String, String> rows = new HashMap<>();
    for (int row = 100; row < 200; row++) {
      rows.put(":".repeat(397) + row, "v".repeat(35_200));
    }

    store.putAll(partition, rows);

    assertThat(store.list(partition, StateStore.Range.ALL).size()).isEqualTo(100);
  }

  @Test
  void anEntityOverAzuresLimitIsRefusedAlthoughAzuriteWouldTakeIt() {
    String key = "k".repeat(80_000);
    String value = "v".repeat(StateStore.MAX_VALUE_LENGTH);

    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> newStore().putIf("p", key, value, null))
        .havingRootCause()
        .withMessageContaining("1 MiB");
  }

  @Test
  void developmentStorageSignsAsTheEmulatorsAccount() {
    String usual = Azurite.shared().connectionString();
    String endpoint = usual.substring(usual.indexOf(";TableEndpoint="));

    TableStore.open("UseDevelopmentStorage=true" + endpoint, SIGN_IN)
        .putAll("development", Map.of("k", "v"));

    assertThat(TableStore.open(usual, SIGN_IN).get("development", "k"))
        .map(Row::value)
        .contains("v");
  }

  @Test
  void aReadOnlySasReadsAndIsRefusedAWrite() {
    AzuriteAccount account = Azurite.shared().newAccount();
    TableStore.open(account.connectionString(), SIGN_IN).putAll("p", Map.of("k", "v"));
    StateStore store = TableStore.open(account.sasConnectionString("r"), SIGN_IN);

    assertThat(store.get("p", "k")).isPresent();
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.putIf("p", "new", "v", null))
        .matches(StorageException::isRefusal)
        .withMessageNotContaining("sig=");
  }
}
