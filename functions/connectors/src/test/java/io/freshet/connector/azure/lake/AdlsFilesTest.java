package io.freshet.connector.azure.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.LakeAddress.Kind;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Content;
import io.freshet.core.port.LakeFiles.Entry;
import io.freshet.core.port.LakeFiles.Renamed;
import io.freshet.testkit.DataLakeServer;
import io.freshet.testkit.LakeFilesContract;
import io.freshet.testkit.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdlsFilesTest extends LakeFilesContract {
  private static final byte[] MARKER = "marker".getBytes(UTF_8);

  @AutoClose private final DataLakeServer server = DataLakeServer.adls();
  private final LakeFiles lake = open("lake", server.address().path());

  @Override
  protected LakeFiles newLake() {
    return lake;
  }

  @Override
  protected LakeFiles missingLake() {
    return open("absent", "");
  }

  @Test
  void openingALakeCallsNothing() {
    assertThat(server.requests()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"small", "empty", "absent"})
  void statAndOpenAreOneRequestEach(String path) throws IOException {
    server.put("small", MARKER);
    server.put("empty", new byte[0]);

    lake.stat(path);
    for (Content content : lake.open(path, 0).stream().toList()) {
      try (content) {
        content.bytes().readAllBytes();
      }
    }

    assertThat(server.requests()).extracting(Request::method).containsExactly("HEAD", "GET");
  }

  @Test
  void aFileLargerThanAnyHeapIsStreamed() throws IOException {
    long size = 1L << 40;
    server.put(
        "huge",
        size,
        offset ->
            new InputStream() {
              @Override
              public int read() {
                return 7;
              }
            });

    try (Content content = lake.open("huge", 1L << 33).orElseThrow()) {
      assertThat(content.info().size()).isEqualTo(size);
      content.bytes().skipNBytes(16 << 20);
      assertThat(content.bytes().read()).isEqualTo(7);
    }
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aMarkerIsOneConditionalUpload() {
    lake.createIfAbsent("Files/ready/a.json", MARKER);

    assertThat(server.requests())
        .singleElement()
        .matches(Request::isUpload)
        .matches(Request::isOnlyIfAbsent);
    assertThat(server.requests().get(0).headers())
        .containsEntry("x-ms-blob-content-type", "application/json");
    assertThat(server.read("Files/ready/a.json")).contains(MARKER);
  }

  @Test
  void aRenameIsOneConditionalCallEvenIntoANewFolder() {
    server.put("staged", MARKER);

    lake.renameIfAbsent("staged", "Files/ready/a.json");

    assertThat(server.requests()).filteredOn(Request::isRename).hasSize(1);
    assertThat(server.requests()).filteredOn(Request::isWrite).allMatch(Request::isOnlyIfAbsent);
  }

  @Test
  void aSasAlsoCoversTheSourceOfARename() {
    server.put("staged", MARKER);
    String sas = server.connectionString() + ";SharedAccessSignature=sv=2026-02-06&sig=abc";

    assertThat(Lakes.open(server.address(), sas, SignIn.of(Map.of())).renameIfAbsent("staged", "a"))
        .isEqualTo(Renamed.DONE);
    assertThat(server.requests())
        .filteredOn(Request::isRename)
        .singleElement()
        .satisfies(
            request ->
                assertThat(request.headers().get("x-ms-rename-source"))
                    .endsWith("staged?sv=2026-02-06&sig=abc"));
  }

  @Test
  void listingsFollowTokensThroughEmptyPages() {
    List<String> names = List.of("10", "11", "20", "21", "22", "30", "31");
    names.forEach(name -> server.put("log/" + name, MARKER));
    server.useSparsePages(2);

    assertThat(lake.list("log", "")).extracting(Entry::name).isEqualTo(names);
    assertThat(lake.list("log", "21")).extracting(Entry::name).isEqualTo(names.subList(3, 7));
  }

  @Test
  void aListingFromANameIsOneCallEvenWhenNothingFollows() {
    server.put("log/0001", MARKER);

    assertThat(lake.list("log", "0020")).isEmpty();
    assertThat(server.requests())
        .extracting(request -> request.query().get("beginFrom"))
        .containsExactly("002");
  }

  @Test
  void aServiceThatRejectsAStartingNameGetsAFullListing() {
    server.put("log/0020", MARKER);
    server.fail(
        request -> request.query().containsKey("beginFrom"), 400, "UnsupportedQueryParameter");

    assertThat(lake.list("log", "0020")).containsExactly(new Entry("0020", false));
  }

  @Test
  void anEmptyFolderExists() {
    server.putFolder("empty");

    assertThat(lake.isFolder("empty")).isTrue();
    assertThat(lake.list("", "")).containsExactly(new Entry("empty", true));
  }

  @Test
  void aFolderThatIsOnlyAPrefixExists() {
    server.put("prefix/file", MARKER);
    server.fail(request -> request.method().equals("HEAD"), 404, "BlobNotFound");

    assertThat(lake.isFolder("prefix")).isTrue();
  }

  @Test
  void aLakeCanBeAWholeContainer() {
    LakeFiles container = open("lake", "");
    container.createIfAbsent("a", MARKER);

    assertThat(container.renameIfAbsent("a", "b")).isEqualTo(Renamed.DONE);
    assertThat(container.isFolder("")).isTrue();
    assertThat(container.list("", ""))
        .containsExactly(new Entry("Sales.Lakehouse", true), new Entry("b", false));
  }

  @Test
  void aMissingRootFolderIsNotAnEmptyLake() {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> open("lake", "Typo").list("", ""))
        .matches(e -> !e.isRefusal())
        .withMessageContainingAll("There is no folder", "/lake/Typo");
  }

  private LakeFiles open(String container, String path) {
    LakeAddress address =
        new LakeAddress(Kind.DATA_LAKE, server.address().endpoint(), "account", container, path);
    return Lakes.open(address, server.connectionString(), SignIn.of(Map.of()));
  }
}
