package io.freshet.cli.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import io.freshet.testkit.StateStoreContract;
import io.freshet.testkit.TestTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StateStoreContract {
  @TempDir Path folder;

  private final List<SqliteStore> opened = new ArrayList<>();

  @Override
  protected StateStore newStore() {
    opened.add(new SqliteStore(folder.resolve("a b?#%20")));
    return opened.get(opened.size() - 1);
  }

  @AfterEach
  void close() {
    opened.forEach(SqliteStore::close);
  }

  @Test
  void twoConnectionsShareOneFile() {
    String tag = newStore().putIf("shared", "k", "first", null).orElseThrow();

    assertThat(newStore().putIf("shared", "k", "second", tag)).isPresent();
    assertThat(newStore().putIf("shared", "k", "third", tag)).isEmpty();
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() {
    Path file =
        TestTable.write(
            folder.resolve("state.db"), "something of the user's".repeat(20).getBytes(UTF_8));

    assertThatThrownBy(() -> new SqliteStore(folder))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining(file.toString());
    assertThat(file).content().startsWith("something");
  }
}
