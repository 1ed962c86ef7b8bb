package io.freshet.connector.azure.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.FreshetException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
  private static final SignIn SIGN_IN = SignIn.of(Map.of());

  @ParameterizedTest
  @CsvSource({
    "AccountName=acme;AccountKey=aHVzaA==, BLOB, https://acme.blob.core.windows.net",
    "' accountname=acme; accountkey=aHVzaA==;EndpointSuffix=core.chinacloudapi.cn; ', TABLE,"
        + " https://acme.table.core.chinacloudapi.cn",
    "QueueEndpoint=https://acme.queue.core.windows.net/;SharedAccessSignature=?sig=hush, QUEUE,"
        + " https://acme.queue.core.windows.net",
    "UseDevelopmentStorage=true, BLOB, http://127.0.0.1:10000/devstoreaccount1",
    "UseDevelopmentStorage=true, QUEUE, http://127.0.0.1:10001/devstoreaccount1",
    "UseDevelopmentStorage=true, TABLE, http://127.0.0.1:10002/devstoreaccount1",
    "UseDevelopmentStorage=true;DevelopmentStorageProxyUri=http://azurite, BLOB,"
        + " http://azurite:10000/devstoreaccount1",
    "HTTPS://Acme.queue.core.windows.net/, QUEUE, https://acme.queue.core.windows.net"
  })
  void findsTheEndpoint(String text, Service service, String endpoint) {
    assertThat(Access.of(service, text, SIGN_IN).endpoint()).isEqualTo(endpoint);
  }

  @ParameterizedTest
  @CsvSource({
    "AccountName=acme;hush, Name=value",
    "AccountName=acme, no AccountKey",
    "AccountKey=hush, no table endpoint",
    "AccountName=acme;AccountKey=hush!, not Base64",
    "TableEndpoint=https://acme.example/?sig=hush, plain http or https",
    "TableEndpoint=http://acme.example;SharedAccessSignature=sig=hush, no SAS is sent",
    "http://acme.table.core.windows.net, https://ACCOUNT.table",
    "https://acme.table.core.windows.net?sig=hush, https://ACCOUNT.table",
    "https://acme.table.core.windows.net.example, https://ACCOUNT.table",
    "https://acme.blob.core.windows.net, https://ACCOUNT.table"
  })
  void saysWhatIsWrongWithoutQuotingIt(String text, String problem) {
    assertThatExceptionOfType(FreshetException.class)
        .isThrownBy(() -> Access.of(Service.TABLE, text, SIGN_IN))
        .withMessageContaining(problem)
        .withMessageNotContaining("hush")
        .withNoCause();
  }
}
