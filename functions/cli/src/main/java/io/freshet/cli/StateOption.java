package io.freshet.cli;

import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.StateStore;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --state} option, which says where the state is kept. */
final class StateOption {
  @Option(
      names = "--state",
      paramLabel = "DIR",
      description =
          "A folder, or a Table Storage address or connection string. The default is .freshet"
              + " beside the config.")
  @Nullable String state;

  /** Runs some work on the store, and closes it after. */
  <T> T use(Supplier<Path> usualFolder, Main main, Function<StateStore, T> work) {
    if (state != null
        && (LakeAddress.isUrl(state)
            || state.matches(
                "(?is).*\\b(AccountName|AccountKey|UseDevelopmentStorage|SharedAccessSignature)=.*"))) {
      return work.apply(TableStore.open(state, main.signIn));
    }
    try (SqliteStore store = new SqliteStore(state == null ? usualFolder.get() : Path.of(state))) {
      return work.apply(store);
    }
  }
}
