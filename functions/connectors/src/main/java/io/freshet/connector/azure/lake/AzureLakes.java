package io.freshet.connector.azure.lake;

import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import com.azure.storage.file.datalake.DataLakeServiceVersion;
import io.freshet.connector.azure.account.Access;
import io.freshet.connector.azure.account.ConnectionString;
import io.freshet.connector.azure.account.Failures;
import io.freshet.connector.azure.account.Service;
import io.freshet.connector.azure.account.Transport;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.LakeAddress.Kind;
import io.freshet.core.port.LakeFiles;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses and builds the SDK clients for a lake on Azure Storage, OneLake or an emulator. */
final class AzureLakes {
  // This is the first version that can list from a name. Some regions and emulators lack newer
  // ones.
  private static final BlobServiceVersion BLOB_VERSION = BlobServiceVersion.V2026_02_06;
  private static final DataLakeServiceVersion DFS_VERSION = DataLakeServiceVersion.V2026_02_06;

  private AzureLakes() {}

  static LakeFiles open(LakeAddress address, @Nullable String connectionString, SignIn signIn) {
    return connectionString == null
        ? withToken(address, signIn.credential(), Transport.client())
        : withSecret(address, ConnectionString.parse(connectionString), Transport.client());
  }

  static LakeFiles withToken(LakeAddress address, TokenCredential credential, HttpClient client) {
    Access access = Access.withToken(address.endpoint().replace(".dfs.", ".blob."), credential);
    return build(address, access, dfsBeside(access, address), Optional.empty(), client);
  }

  static LakeFiles withSecret(LakeAddress address, ConnectionString secret, HttpClient client) {
    Access access = Access.withSecret(Service.BLOB, secret);
    Optional<String> dfs = secret.dfsEndpoint().or(() -> dfsBeside(access, address));
    return build(address, access, dfs, secret.sas(), client);
  }

  /** Derives the dfs endpoint from the blob one. An emulator has none, and gets the Blob client. */
  private static Optional<String> dfsBeside(Access access, LakeAddress address) {
    return address.kind() != Kind.BLOB && access.endpoint().contains(".blob.")
        ? Optional.of(access.endpoint().replace(".blob.", ".dfs."))
        : Optional.empty();
  }

  private static LakeFiles build(
      LakeAddress address,
      Access access,
      Optional<String> dfs,
      Optional<String> sas,
      HttpClient client) {
    Failures failures = failures(address, access);
    LakePaths paths = new LakePaths(address, dfs.orElse(access.endpoint()));
    BlobContainerClient container =
        new BlobContainerClientBuilder()
            .endpoint(access.endpoint())
            .containerName(address.container())
            .serviceVersion(BLOB_VERSION)
            .pipeline(Transport.xmlPipeline(access, client))
            .buildClient();

    if (dfs.isEmpty()) {
      return new BlobFiles(container, paths, failures);
    }
    DataLakeFileSystemClientBuilder fileSystem =
        new DataLakeFileSystemClientBuilder()
            .endpoint(dfs.get())
            .fileSystemName(address.container())
            .serviceVersion(DFS_VERSION)
            .pipeline(Transport.jsonPipeline(access, client));
    // A rename must show the SAS for its source too, in a header that the pipeline does not sign.
    sas.map(AzureSasCredential::new).ifPresent(fileSystem::credential);
    return new DataLakeFiles(fileSystem.buildClient(), container, paths, failures);
  }

  private static Failures failures(LakeAddress address, Access access) {
    if (address.kind() == Kind.ONE_LAKE) {
      String grant =
          "the Contributor role in the workspace, have a Fabric admin allow apps outside Fabric to"
              + " use OneLake";
      return new Failures(access, grant, grant);
    }
    return new Failures(
        access,
        "the Storage Blob Data Reader role on the container",
        "the Storage Blob Data Contributor role on the container");
  }
}
