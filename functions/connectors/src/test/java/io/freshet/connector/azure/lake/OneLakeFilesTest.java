package io.freshet.connector.azure.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.LakeAddress.Kind;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Renamed;
import io.freshet.testkit.DataLakeServer;
import io.freshet.testkit.LakeFilesContract;
import io.freshet.testkit.Request;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OneLakeFilesTest extends LakeFilesContract {
  @AutoClose private final DataLakeServer server = DataLakeServer.oneLake();
  private final LakeFiles lake = open(server.address().container(), server.address().path());

  @Override
  protected LakeFiles newLake() {
    server.listNothingFromAName();
    return lake;
  }

  @Override
  protected LakeFiles missingLake() {
    return open(server.address().container(), "Absent.Lakehouse");
  }

  @Test
  void aMissingWorkspaceIsUnavailable() {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> open("Other Team", "Sales.Lakehouse").stat("Files/a"))
        .matches(e -> !e.isRefusal())
        .withMessageContaining("no such workspace or item");
  }

  @Test
  void anEmptyListingFromANameIsCheckedWithAFullOne() {
    server.put("Tables/t/_delta_log/0020", new byte[1]);

    assertThat(lake.list("Tables/t/_delta_log", "0020")).hasSize(1);
    assertThat(server.requests())
        .extracting(request -> request.query().get("beginFrom"))
        .containsExactly("002", null);
  }

  @Test
  void askingAboutAFolderCostsNoListing() {
    assertThat(lake.isFolder("Tables")).isTrue();
    assertThat(lake.isFolder("Tables/absent")).isFalse();
    assertThat(server.requests()).hasSize(2).noneMatch(Request::isListing);
  }

  @Test
  void aRenameIntoFilesDoesNotTryToMakeIt() {
    server.put("Files/staged/a", new byte[1]);

    assertThat(lake.renameIfAbsent("Files/staged/a", "Files/a")).isEqualTo(Renamed.DONE);
    assertThat(server.requests()).singleElement().matches(Request::isRename);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Files", "ready.json", "Markers/ready.json"})
  void aWriteBesideFilesIsRefused(String path) {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> lake.createIfAbsent(path, new byte[1]))
        .matches(StorageException::isRefusal)
        .withMessageContaining("below the item's Files folder");
  }

  private LakeFiles open(String workspace, String item) {
    LakeAddress address =
        new LakeAddress(Kind.ONE_LAKE, server.address().endpoint(), "onelake", workspace, item);
    return Lakes.open(address, server.connectionString(), SignIn.of(Map.of()));
  }
}
