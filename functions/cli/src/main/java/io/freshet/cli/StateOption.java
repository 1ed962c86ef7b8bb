package io.freshet.cli;

import static java.util.Objects.requireNonNull;

import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.MemoryStore;
import io.freshet.core.store.StateFormat;
import java.nio.file.Path;
import java.time.InstantSource;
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
    if (state != null && isInAzure(state)) {
      return work.apply(TableStore.open(state, main.signIn));
    }
    try (SqliteStore store = new SqliteStore(state == null ? usualFolder.get() : Path.of(state))) {
      return work.apply(store);
    }
  }

  /**
   * A state in memory, with what the stored one knows and the lakes do not. The stored one is never
   * changed or created.
   *
   * @param usualFolder where to look if the option is not given, or null for nowhere
   * @param withTables whether to copy the tables' facts too
   */
  StateStore copy(@Nullable Path usualFolder, Main main, InstantSource clock, boolean withTables) {
    StateStore scratch = new MemoryStore();
    Function<StateStore, StateStore> copy =
        store -> {
          StateFormat.requireReadable(store);
          FactStore from = new FactStore(store, clock, new WorkerPool());
          FactStore to = new FactStore(scratch, clock, new WorkerPool());
          from.copyReportsTo(to);
          if (withTables) {
            from.copyTablesTo(to);
          }
          return scratch;
        };
    if (state != null && (isInAzure(state) || SqliteStore.existsIn(Path.of(state)))) {
      return use(() -> requireNonNull(usualFolder), main, copy);
    }
    if (state != null) {
      String problem =
          "There is no state in "
              + state
              + ". Give --state the folder that freshet run or serve uses.";
      // The advise command has always taken a folder that is not there.
      if (!withTables) {
        throw new FreshetException(problem);
      }
      main.terminal.warn(problem);
    } else if (usualFolder != null && SqliteStore.existsIn(usualFolder)) {
      try {
        return use(() -> usualFolder, main, copy);
      } catch (StorageException e) {
        main.terminal.warn(e.getMessage() + " No reported lineage or run is known without it.");
      }
    }
    return new MemoryStore();
  }

  private static boolean isInAzure(String state) {
    return LakeAddress.isUrl(state)
        || state.matches(
            "(?is).*\\b(AccountName|AccountKey|UseDevelopmentStorage|SharedAccessSignature)=.*");
  }
}
