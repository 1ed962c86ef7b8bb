package io.freshet.connector.azure.lake;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens the files at a lake's address. */
public final class Lakes {
  private Lakes() {}

  /**
   * Makes no network call, and loads no Azure class for a folder.
   *
   * @param connectionString if given, its endpoint and its key or SAS replace the address's host
   *     and the sign-in
   */
  public static LakeFiles open(
      LakeAddress address, @Nullable String connectionString, SignIn signIn) {
    return address.kind() == LakeAddress.Kind.FOLDER
        ? new FolderFiles(Path.of(address.path()))
        : AzureLakes.open(address, connectionString, signIn);
  }
}
