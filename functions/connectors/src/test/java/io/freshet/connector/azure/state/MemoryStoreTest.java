package io.freshet.connector.azure.state;

import io.freshet.core.port.StateStore;
import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.StateStoreContract;

class MemoryStoreTest extends StateStoreContract {
  @Override
  protected StateStore newStore() {
    return new MemoryStore();
  }
}
