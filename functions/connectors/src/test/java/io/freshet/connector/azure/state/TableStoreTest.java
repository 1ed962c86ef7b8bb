package io.freshet.connector.azure.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import io.freshet.connector.azure.account.Access;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StateStore.Range;
import io.freshet.core.port.StateStore.Row;
import io.freshet.testkit.LoopbackServer;
import io.freshet.testkit.Reply;
import io.freshet.testkit.Request;
import java.net.URL;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** What Azurite does not do: empty pages, lost answers and failures. */
class TableStoreTest {
  private static final String TAG = "W/\"1\"";
  private static final String NEXT_PARTITION = "x-ms-continuation-NextPartitionKey";
  private static final String NEXT_ROW = "x-ms-continuation-NextRowKey";

  private volatile Function<Request, Reply> service = request -> Reply.empty(500);

  @AutoClose
  private final LoopbackServer server = new LoopbackServer(request -> service.apply(request));

  private final StateStore store = TableStore.open(server.connectionString(), SignIn.of(Map.of()));

  @Test
  void aListingFollowsTokensThroughEmptyPagesAndStopsAtItsLimit() {
    answerInTurn(
        request -> page().with(NEXT_PARTITION, "1!p"),
        request -> page("a").with(NEXT_PARTITION, "1!p").with(NEXT_ROW, "1!b"),
        request -> page().with(NEXT_PARTITION, "1!p").with(NEXT_ROW, "1!c"),
        request -> page("c", "d").with(NEXT_PARTITION, "1!p").with(NEXT_ROW, "1!e"));

    assertThat(store.list("p", new Range("", null, 3)))
        .extracting(Row::key)
        .containsExactly("a", "c", "d");
    assertThat(server.requests())
        .extracting(request -> request.query().get("NextRowKey"))
        .containsExactly(null, null, "1!b", "1!c");
    assertThat(server.requests())
        .extracting(request -> request.query().get("$top"))
        .containsOnly("3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "{}", "<html>", "{\"value\":[", "{\"value\":[{}]}", "{\"value\":[1]}"})
  void anAnswerWithoutRowsIsNotAnEmptyPartition(String body) {
    service = request -> Reply.json(200, body);

    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.list("p", Range.ALL))
        .withMessageContaining("no usable answer");
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.get("p", "k"))
        .withMessageContaining("no usable answer");
  }

  @Test
  void aLaterAnswerWithoutRowsDoesNotEndAListing() {
    answerInTurn(
        request -> page("a").with(NEXT_PARTITION, "1!p").with(NEXT_ROW, "1!b"),
        request -> Reply.json(200, "{}"));

    assertThatExceptionOfType(StorageException.class).isThrownBy(() -> store.list("p", Range.ALL));
  }

  @Test
  void aPageThatBreaksOffIsAskedForAgain() {
    Reply whole = page("a");
    answerInTurn(
        request -> new Reply(200, whole.headers(), whole.length() + 9, whole.body()),
        request -> page("a", "b"));

    assertThat(store.list("p", Range.ALL)).extracting(Row::key).containsExactly("a", "b");
  }

  @Test
  void anErrorsCodeMayBeOnlyInItsBody() {
    service = request -> Reply.json(404, "{\"odata.error\":{\"code\":\"ResourceNotFound\"}}");

    assertThat(store.get("p", "k")).isEmpty();
  }

  @Test
  void aListingsErrorCodeMayBeOnlyInItsBody() {
    service = request -> Reply.json(404, "{\"odata.error\":{\"code\":\"TableNotFound\"}}");
    assertThat(store.list("p", Range.ALL)).isEmpty();

    service = request -> Reply.json(409, "{\"odata.error\":{\"code\":\"TableBeingDeleted\"}}");
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.list("p", Range.ALL))
        .withMessageContaining("TableBeingDeleted")
        .matches(failure -> !failure.isRefusal());
  }

  @Test
  void noTextEscapesAFilter() {
    answerInTurn(request -> page());

    store.list("it's", new Range("a", "b' or true", Integer.MAX_VALUE));

    assertThat(server.requests().get(0).query())
        .containsEntry(
            "$filter",
            "PartitionKey eq 'it~0027s' and RowKey ge 'a' and RowKey lt 'b~0027~0020or~0020true'")
        .containsEntry("$top", "1000");
  }

  @Test
  void theTableIsCreatedOnlyWhenAWriteMissesIt() {
    answerInTurn(
        request -> Reply.error(request, 404, "TableNotFound"),
        request -> Reply.error(request, 404, "TableNotFound"),
        request -> Reply.error(request, 409, "TableAlreadyExists"),
        request -> Reply.empty(204).with("ETag", TAG),
        request -> Reply.empty(204).with("ETag", TAG));

    assertThat(store.list("p", Range.ALL)).isEmpty();
    assertThat(store.putIf("p", "a", "v", null)).contains(TAG);
    assertThat(store.putIf("p", "b", "v", null)).contains(TAG);
    assertThat(server.requests())
        .extracting(Request::path)
        .containsExactly(
            "account/freshet()",
            "account/freshet",
            "account/Tables",
            "account/freshet",
            "account/freshet");
  }

  @Test
  void aRetryThatMeetsItsOwnRowIsALostRace() {
    answerInTurn(
        request -> Reply.error(request, 500, "OperationTimedOut"),
        request -> Reply.error(request, 412, "UpdateConditionNotSatisfied"));

    assertThat(store.putIf("p", "k", "v", TAG)).isEmpty();
    assertThat(server.requests())
        .extracting(request -> request.headers().get("if-match"))
        .containsExactly(TAG, TAG);
  }

  @ParameterizedTest
  @CsvSource({"403, AuthorizationFailure, true", "409, TableBeingDeleted, false", "404, '', false"})
  void otherErrorsAreNeitherAbsenceNorALostRace(int status, String code, boolean refusal) {
    service = request -> Reply.error(request, status, code);

    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> store.get("p", "k"),
            () -> store.list("p", Range.ALL),
            () -> store.putIf("p", "k", "v", null),
            () -> store.putIf("p", "k", "v", TAG),
            () -> store.putAll("p", Map.of("a", "1", "b", "2")))) {
      assertThatExceptionOfType(StorageException.class)
          .isThrownBy(call)
          .withMessageContainingAll(server.url() + "/account/freshet", code)
          .withMessageNotContaining("RequestId")
          .matches(e -> e.isRefusal() == refusal);
    }
  }

  @ParameterizedTest
  @CsvSource({"application/xml", "text/html"})
  void aDenialThatIsNotJsonIsStillARefusal(String type) {
    service = request -> Reply.text(403, type, "<Error><Code>Denied</Code></Error>");

    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> store.get("p", "k"),
            () -> store.list("p", Range.ALL),
            () -> store.deleteIf("p", "k", TAG),
            () -> store.putAll("p", Map.of("a", "1", "b", "2")))) {
      assertThatExceptionOfType(StorageException.class)
          .isThrownBy(call)
          .matches(StorageException::isRefusal)
          .withMessageContaining("HTTP 403");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "https://acme.table.core.windows.net/, /freshet()",
    "https://acme.table.core.windows.net/State2, /State2()"
  })
  void anAddressMayNameTheTable(String address, String path) {
    List<URL> asked = new ArrayList<>();
    HttpClient offline =
        request -> {
          asked.add(request.getUrl());
          return Mono.error(new IllegalStateException("Offline"));
        };
    TokenCredential token = request -> Mono.just(new AccessToken("token", OffsetDateTime.MAX));
    StateStore named =
        TableStore.open(
            address, text -> Access.withToken(text.replaceFirst("/$", ""), token), offline);

    assertThatExceptionOfType(StorageException.class).isThrownBy(() -> named.list("p", Range.ALL));
    assertThat(asked)
        .singleElement()
        .satisfies(url -> assertThat(url).hasHost("acme.table.core.windows.net").hasPath(path));
  }

  @Test
  void aBadTableNameIsRejectedAtOnce() {
    assertThatExceptionOfType(FreshetException.class)
        .isThrownBy(
            () ->
                TableStore.open(
                    "https://acme.table.core.windows.net/my-state", SignIn.of(Map.of())))
        .withMessageContaining("letters and digits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tables", "Tables"})
  void theReservedTableNameIsRejectedAtOnce(String name) {
    assertThatExceptionOfType(FreshetException.class)
        .isThrownBy(
            () ->
                TableStore.open("https://acme.table.core.windows.net/" + name, SignIn.of(Map.of())))
        .withMessageContaining("reserves");
  }

  @Test
  void aTransactionThatMissesTheTableCreatesIt() {
    answerInTurn(
        request -> failedTransaction("404 Not Found", "TableNotFound"),
        request -> Reply.error(request, 409, "TableAlreadyExists"),
        request -> failedTransaction("503 Service Unavailable", "ServerBusy"));

    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.putAll("p", Map.of("a", "1", "b", "2")))
        .withMessageContaining("ServerBusy")
        .matches(e -> !e.isRefusal());
    assertThat(server.requests())
        .extracting(Request::path)
        .containsExactly("account/$batch", "account/Tables", "account/$batch");
  }

  /** Azure accepts the batch, and gives the error as its only part. */
  private static Reply failedTransaction(String status, String code) {
    String body =
        """
        --batchresponse_1
        Content-Type: multipart/mixed; boundary=changesetresponse_2

        --changesetresponse_2
        Content-Type: application/http
        Content-Transfer-Encoding: binary

        HTTP/1.1 %s
        DataServiceVersion: 3.0;
        Content-Type: application/json;odata=minimalmetadata;streaming=true;charset=utf-8

        {"odata.error":{"code":"%s","message":{"lang":"en-US","value":"0:It failed."}}}
        --changesetresponse_2--
        --batchresponse_1--
        """;
    return Reply.text(
        202,
        "multipart/mixed; boundary=batchresponse_1",
        body.formatted(status, code).replace("\n", "\r\n"));
  }

  @SafeVarargs
  private void answerInTurn(Function<Request, Reply>... replies) {
    service = request -> replies[server.requests().size() - 1].apply(request);
  }

  private static Reply page(String... keys) {
    return Reply.json(
        200,
        Arrays.stream(keys)
            .map(
                "{\"odata.etag\":\"tag\",\"PartitionKey\":\"p\",\"RowKey\":\"%s\",\"Value\":\"v\"}"
                    ::formatted)
            .collect(Collectors.joining(",", "{\"value\":[", "]}")));
  }
}
