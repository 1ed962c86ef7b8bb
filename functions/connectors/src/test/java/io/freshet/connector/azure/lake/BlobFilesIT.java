package io.freshet.connector.azure.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.LakeAddress.Kind;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Entry;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.AzuriteAccount;
import io.freshet.testkit.LakeFilesContract;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlobFilesIT extends LakeFilesContract {
  private static final SignIn SIGN_IN = SignIn.of(Map.of());

  private final AzuriteAccount account = Azurite.shared().newAccount();
  private final LakeAddress container = account.createContainer("lake");

  @Override
  protected LakeFiles newLake() {
    return Lakes.open(
        container.child("my lakes/Sales.Lakehouse"), account.connectionString(), SIGN_IN);
  }

  @Override
  protected LakeFiles missingLake() {
    return Lakes.open(
        LakeAddress.parse(account.blobEndpoint() + "/absent"), account.connectionString(), SIGN_IN);
  }

  @Override
  protected boolean canRename() {
    return false;
  }

  @Test
  void aRenameIsRefusedWithBothWaysOut() {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> newLake().renameIfAbsent("Files/a", "Files/b"))
        .matches(StorageException::isRefusal)
        .withMessageContainingAll("publish: put", "dfs address");
  }

  @Test
  void aDataLakeAddressOnAnEmulatorGetsTheBlobClient() {
    LakeAddress address =
        new LakeAddress(Kind.DATA_LAKE, container.endpoint(), "other", "lake", "");
    LakeFiles lake = Lakes.open(address, account.connectionString(), SIGN_IN);
    lake.createIfAbsent("a/b", new byte[1]);

    assertThat(lake.list("", "")).containsExactly(new Entry("a", true));
    assertThat(lake.isFolder("")).isTrue();
    assertThat(lake.stat("")).isEmpty();
  }

  @Test
  void blobsThatStandForFoldersAreNotFiles() {
    LakeFiles lake = Lakes.open(container, account.connectionString(), SIGN_IN);
    BlobContainerClient sdk =
        new BlobContainerClientBuilder()
            .connectionString(account.connectionString())
            .containerName("lake")
            .serviceVersion(BlobServiceVersion.V2026_02_06)
            .buildClient();
    for (String name : List.of("t/empty", "t/full", "t/full/file", "t/")) {
      lake.createIfAbsent(name, new byte[0]);
    }
    sdk.getBlobClient("t/empty").setMetadata(Map.of("hdi_isfolder", "true"));
    sdk.getBlobClient("t/full").setMetadata(Map.of("hdi_isfolder", "true"));

    assertThat(lake.list("t", ""))
        .containsExactly(new Entry("empty", true), new Entry("full", true));
    assertThat(lake.stat("t/full")).isEmpty();
    assertThat(lake.open("t/empty", 0)).isEmpty();
  }

  @Test
  void aReadOnlySasReadsAndIsRefusedAWrite() {
    Lakes.open(container, account.connectionString(), SIGN_IN).createIfAbsent("a b", new byte[3]);
    LakeFiles lake = Lakes.open(container, account.sasConnectionString("rl"), SIGN_IN);

    assertThat(lake.stat("a b")).isPresent();
    assertThat(lake.list("", "")).containsExactly(new Entry("a b", false));
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> lake.createIfAbsent("c", new byte[1]))
        .matches(StorageException::isRefusal)
        .withMessageContaining("allows writing")
        .withMessageNotContaining("sig=")
        .withNoCause();
  }
}
