package io.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.lake.LakeAddress;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A storage account on {@link Azurite}. */
public record AzuriteAccount(
    String name, String blobEndpoint, String queueEndpoint, String tableEndpoint) {
  /** The key that Microsoft publishes for emulators. */
  static final String KEY =
      "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public String connectionString() {
    return "DefaultEndpointsProtocol=http;AccountName=" + name + ";AccountKey=" + KEY + endpoints();
  }

  /** A connection string whose SAS has these permissions: some of {@code rwdlacup}, in order. */
  public String sasConnectionString(String permissions) {
    return "SharedAccessSignature=" + sas(permissions) + endpoints();
  }

  /** Creates a container, and returns its address. */
  public LakeAddress createContainer(String container) {
    String url = blobEndpoint + "/" + container;
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "?restype=container&" + sas("wc")))
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() != 201) {
        throw new IOException(response.body());
      }
      return LakeAddress.parse(url);
    } catch (IOException e) {
      throw new IllegalStateException("Cannot create " + url, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while creating " + url, e);
    }
  }

  private String endpoints() {
    return ";BlobEndpoint=%s;QueueEndpoint=%s;TableEndpoint=%s"
        .formatted(blobEndpoint, queueEndpoint, tableEndpoint);
  }

  private String sas(String permissions) {
    String expiry = "2999-01-01T00:00:00Z";
    String version = "2019-12-12";
    String signed =
        String.join("\n", name, permissions, "btq", "sco", "", expiry, "", "", version, "");
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(Base64.getDecoder().decode(KEY), "HmacSHA256"));
      String signature = Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
      return "sv=%s&ss=btq&srt=sco&sp=%s&se=%s&sig=%s"
          .formatted(
              version,
              permissions,
              URLEncoder.encode(expiry, UTF_8),
              URLEncoder.encode(signature, UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has HMAC-SHA256", e);
    }
  }
}
