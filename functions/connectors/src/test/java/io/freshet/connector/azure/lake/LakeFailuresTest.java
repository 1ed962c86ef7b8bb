package io.freshet.connector.azure.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Content;
import io.freshet.core.port.LakeFiles.Renamed;
import io.freshet.testkit.DataLakeServer;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import io.freshet.testkit.Request;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LakeFailuresTest {
  private static final byte[] MARKER = "marker".getBytes(UTF_8);

  @AutoClose private final DataLakeServer server = DataLakeServer.adls();
  private final LakeFiles lake =
      Lakes.open(server.address(), server.connectionString(), SignIn.of(Map.of()));

  @ParameterizedTest
  @CsvSource({
    "404, ContainerNotFound, false, does not exist",
    "404, ArtifactNotFound, false, no such workspace or item",
    "404, CapacityNotActive, false, Resume it",
    "403, CapacityNotActive, false, Resume it",
    "404, '', false, HTTP 404",
    "404, ResourceNotFound, false, Check the address",
    "401, InvalidAuthenticationInfo, true, key or SAS",
    "403, AuthorizationPermissionMismatch, true, key or SAS",
    "400, InvalidResourceName, true, InvalidResourceName",
    "409, EndpointUnsupportedAccountFeatures, true, blob address"
  })
  void noOtherErrorReadsAsAbsentOrTaken(int status, String code, boolean refusal, String words) {
    server.fail(request -> true, status, code);

    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> lake.stat("a"),
            () -> lake.open("a", 0),
            () -> lake.isFolder("a"),
            () -> lake.list("a", "from"),
            () -> lake.createIfAbsent("a", MARKER),
            () -> lake.renameIfAbsent("a", "b"),
            () -> lake.delete("a"))) {
      StorageException failure = failure(call);
      assertThat(failure.isRefusal()).isEqualTo(refusal);
      assertThat(failure)
          .hasMessageContainingAll(server.address().toString(), words)
          .hasMessageNotContaining("RequestId")
          .hasNoCause();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PathNotFound", "RenameDestinationParentPathNotFound"})
  void onlyTheServicesWordMakesASourceGone(String code) {
    server.fail(Request::isRename, 404, code);

    assertThat(failure(() -> lake.renameIfAbsent("a", "b")).isRefusal()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"application/xml, <Error/>", "application/json, {}", "text/html, <p>Blocked"})
  void aDenialInAnyFormatIsARefusal(String type, String body) {
    server.answer(request -> true, 99, request -> Reply.text(403, type, body));

    assertThat(
            List.of(
                failure(() -> lake.open("a", 0)),
                failure(() -> lake.list("a", "")),
                failure(() -> lake.createIfAbsent("a", MARKER)),
                failure(() -> lake.renameIfAbsent("a", "b"))))
        .allMatch(StorageException::isRefusal);
  }

  @Test
  void aFailedConditionMeansTaken() {
    server.fail(Request::isWrite, 412, "ConditionNotMet");

    assertThat(lake.createIfAbsent("a", MARKER)).isFalse();
    assertThat(lake.renameIfAbsent("a", "b")).isEqualTo(Renamed.TARGET_EXISTS);
  }

  @Test
  void aBusyServiceGetsThreeTries() {
    server.fail(request -> true, 503, "ServerBusy");

    assertThat(failure(() -> lake.stat("a")))
        .hasMessageContaining("busy")
        .matches(e -> !((StorageException) e).isRefusal());
    assertThat(server.requests()).hasSize(3);
  }

  @Test
  void aLongRetryAfterIsNotWaitedFor() {
    server.answer(
        request -> true, 9, request -> Reply.error(request, 429, "").with("Retry-After", "600"));

    assertThat(failure(() -> lake.stat("a")).isRefusal()).isFalse();
    assertThat(server.requests()).hasSize(1);
  }

  @Test
  void aConnectionThatClosesWithoutAnAnswerIsUnavailable() {
    server.answer(
        request -> true,
        99,
        request -> {
          throw new IllegalStateException("Hang up");
        });

    assertThat(failure(() -> lake.createIfAbsent("a", MARKER)))
        .hasMessageContaining("connection broke");
  }

  @Test
  void aRetriedUploadRecognisesItsOwnFile() {
    server.loseNextAnswer(Request::isUpload);

    assertThat(lake.createIfAbsent("a", MARKER)).isTrue();
    assertThat(server.requests())
        .filteredOn(Request::isUpload)
        .hasSize(2)
        .allMatch(Request::isOnlyIfAbsent);
  }

  @Test
  void aRetriedUploadDoesNotClaimAnothersFile() {
    server.put("a", "marker of another".getBytes(UTF_8));
    server.loseNextAnswer(Request::isUpload);

    assertThat(lake.createIfAbsent("a", MARKER)).isFalse();
  }

  @Test
  void aRetriedRenameFindsItsSourceGone() {
    server.put("a", MARKER);
    server.loseNextAnswer(Request::isRename);

    assertThat(lake.renameIfAbsent("a", "b")).isEqualTo(Renamed.SOURCE_GONE);
    assertThat(server.read("b")).contains(MARKER);
  }

  @Test
  void aDenialAfterALostAnswerDoesNotPromiseThatNothingWasWritten() {
    server.put("a", MARKER);
    server.loseNextAnswer(Request::isUpload);
    server.loseNextAnswer(Request::isRename);
    server.fail(Request::isWrite, 403, "AuthenticationFailed");

    assertThat(failure(() -> lake.createIfAbsent("c", MARKER)).isRefusal()).isFalse();
    assertThat(failure(() -> lake.renameIfAbsent("a", "b")).isRefusal()).isFalse();
  }

  @Test
  void aBrokenDownloadIsNotAShorterFile() {
    server.put("a", 100, offset -> new ByteArrayInputStream(MARKER));

    StorageException failure =
        failure(
            () -> {
              try (Content content = lake.open("a", 0).orElseThrow()) {
                content.bytes().readAllBytes();
              }
            });

    assertThat(failure).hasMessageContaining("connection broke");
  }

  @Test
  void aRedirectIsNotFollowed() {
    try (LoopbackServer elsewhere = new LoopbackServer(request -> Reply.empty(200))) {
      server.answer(
          request -> true, 9, request -> Reply.empty(307).with("Location", elsewhere.url()));

      assertThat(failure(() -> lake.open("a", 0))).hasMessageContaining("not followed");
      assertThat(failure(() -> lake.list("", ""))).hasMessageContaining("not followed");
      assertThat(elsewhere.requests()).isEmpty();
    }
  }

  private static StorageException failure(ThrowingCallable call) {
    StorageException failure = catchThrowableOfType(StorageException.class, call);
    assertThat(failure).isNotNull();
    return failure;
  }
}
