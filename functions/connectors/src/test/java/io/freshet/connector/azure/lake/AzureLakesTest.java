package io.freshet.connector.azure.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import io.freshet.connector.azure.account.ConnectionString;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import java.net.ConnectException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

/** Real addresses, on an HTTP client that opens no connection. */
class AzureLakesTest {
  private static final String ADLS = "abfss://lake@acme.dfs.core.windows.net/sales";

  private final List<HttpRequest> sent = new CopyOnWriteArrayList<>();
  private final TokenCredential credential =
      request -> Mono.just(new AccessToken("for " + request.getScopes(), OffsetDateTime.MAX));

  @ParameterizedTest
  @CsvSource({
    ADLS
        + ", acme.blob.core.windows.net/lake, acme.dfs.core.windows.net/lake, Storage Blob Data"
        + " Reader, Storage Blob Data Contributor",
    "https://acme.blob.core.windows.net/lake, acme.blob.core.windows.net/lake,"
        + " acme.blob.core.windows.net/lake, Storage Blob Data Reader, Storage Blob Data"
        + " Contributor",
    "https://onelake.dfs.fabric.microsoft.com/My Team/S.Lakehouse,"
        + " onelake.blob.fabric.microsoft.com/My%20Team,"
        + " onelake.dfs.fabric.microsoft.com/My%20Team, Contributor role in the workspace,"
        + " Contributor role in the workspace",
    "https://ab12.zab.dfs.fabric.microsoft.com/ws/item, ab12.zab.blob.fabric.microsoft.com/ws,"
        + " ab12.zab.dfs.fabric.microsoft.com/ws, Contributor role in the workspace, Contributor"
        + " role in the workspace"
  })
  void aTokenGoesToTheLakesOwnHostsAndADenialNamesTheRole(
      String url, String files, String listing, String reader, String writer) {
    LakeFiles lake = AzureLakes.withToken(LakeAddress.parse(url), credential, this::deny);

    assertRefused(() -> lake.stat("Files/a"), reader);
    assertRefused(() -> lake.list("Files", ""), reader);
    assertRefused(() -> lake.createIfAbsent("Files/a", new byte[1]), writer);

    assertThat(sent).hasSize(3);
    assertThat(sent.get(0).getUrl().toString()).startsWith("https://" + files + "/");
    assertThat(sent.get(1).getUrl().toString()).startsWith("https://" + listing + "?");
    assertThat(sent.get(2).getUrl()).hasToString(sent.get(0).getUrl().toString());
    assertThat(sent)
        .extracting(request -> request.getHeaders().getValue(HttpHeaderName.AUTHORIZATION))
        .containsOnly("Bearer for [https://storage.azure.com/.default]");
  }

  @Test
  void oneLakeIsAskedAboutAFolderAtItsDfsHost() {
    String item = "https://onelake.dfs.fabric.microsoft.com/My%20Team/S.Lakehouse";
    LakeFiles lake = AzureLakes.withToken(LakeAddress.parse(item), credential, this::deny);

    assertRefused(() -> lake.isFolder("Tables/a b#ü"), "Contributor role in the workspace");

    assertThat(sent)
        .extracting(request -> request.getHttpMethod() + " " + request.getUrl())
        .containsExactly("HEAD " + item + "/Tables/a%20b%23%C3%BC");
  }

  @Test
  void aConnectionStringChoosesTheAccountAndTheAddressThePath() {
    ConnectionString secret = ConnectionString.parse("AccountName=other;AccountKey=aHVzaA==");
    LakeFiles lake = AzureLakes.withSecret(LakeAddress.parse(ADLS), secret, this::deny);

    assertRefused(() -> lake.list("", ""), "https://other.dfs.core.windows.net/lake/sales");
    assertThat(sent.get(0).getUrl())
        .hasHost("other.dfs.core.windows.net")
        .hasParameter("directory", "sales");
  }

  @Test
  void noTokenIsSentOverPlainHttp() {
    LakeAddress emulator = LakeAddress.parse("http://127.0.0.1:10000/account/lake");

    assertThatExceptionOfType(FreshetException.class)
        .isThrownBy(() -> AzureLakes.withToken(emulator, credential, this::deny))
        .withMessageContainingAll("plain HTTP", "connectionString");
  }

  @Test
  void aFailedSignInIsARefusalWithItsFix() {
    TokenCredential signedOut =
        request -> Mono.error(new ClientAuthenticationException("Run az login.", null));
    LakeFiles lake = AzureLakes.withToken(LakeAddress.parse(ADLS), signedOut, this::deny);

    assertRefused(() -> lake.stat("a"), "Run az login.");
    assertRefused(() -> lake.list("", ""), "Run az login.");
    assertThat(sent).isEmpty();
  }

  @Test
  void aDeadEndpointIsUnavailableAfterThreeTries() {
    HttpClient dead =
        request -> {
          sent.add(request);
          return Mono.error(new ConnectException());
        };
    LakeFiles lake = AzureLakes.withToken(LakeAddress.parse(ADLS), credential, dead);

    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> lake.stat("a"))
        .matches(e -> !e.isRefusal())
        .withMessageContaining("no connection could be made");
    assertThat(sent).hasSize(3);
  }

  private Mono<HttpResponse> deny(HttpRequest request) {
    sent.add(request);
    return Mono.just(new Denial(request));
  }

  private static void assertRefused(ThrowingCallable call, String words) {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(call)
        .matches(StorageException::isRefusal)
        .withMessageContaining(words);
  }
}
