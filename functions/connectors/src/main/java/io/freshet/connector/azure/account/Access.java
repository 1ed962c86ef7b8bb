package io.freshet.connector.azure.account;

import com.azure.core.credential.AzureNamedKeyCredential;
import com.azure.core.credential.AzureSasCredential;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.policy.AzureSasCredentialPolicy;
import com.azure.core.http.policy.BearerTokenAuthenticationPolicy;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.data.tables.TableAzureNamedKeyCredentialPolicy;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.StorageSharedKeyCredentialPolicy;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.lake.LakeAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a storage service is, and how requests to it are signed.
 *
 * @param endpoint the service's address, without a closing slash or any secret
 * @param byIdentity whether roles decide what is allowed, and not a key or a SAS
 */
public record Access(String endpoint, HttpPipelinePolicy signer, boolean byIdentity) {
  private static final String SCOPE = "https://storage.azure.com/.default";
  private static final Pattern SERVICE_ADDRESS =
      Pattern.compile(
          "https://[a-z0-9-]+\\.(?:[a-z0-9-]+\\.)?([a-z]+)\\.(core\\.windows\\.net"
              + "|core\\.usgovcloudapi\\.net|core\\.chinacloudapi\\.cn|storage\\.azure\\.net)");

  /** Reads {@code https://ACCOUNT.SERVICE.core.windows.net} or a connection string. */
  public static Access of(Service service, String addressOrConnectionString, SignIn signIn) {
    if (ConnectionString.matches(addressOrConnectionString)) {
      return withSecret(service, ConnectionString.parse(addressOrConnectionString));
    }
    String address =
        addressOrConnectionString.strip().toLowerCase(Locale.ROOT).replaceFirst("/+$", "");
    Matcher host = SERVICE_ADDRESS.matcher(address);
    if (!host.matches() || !host.group(1).equals(service.label())) {
      // The text is not quoted, because it may be a SAS address or a damaged connection string.
      throw new FreshetException(
          "The "
              + service.label()
              + " service's address is not valid. Write https://ACCOUNT."
              + service.label()
              + ".core.windows.net, or a connection string for a key, a SAS or an emulator.");
    }
    return withToken(address, signIn.credential());
  }

  /** Signs with a token, for an endpoint that the caller knows to be Azure Storage or OneLake. */
  public static Access withToken(String endpoint, TokenCredential credential) {
    if (!endpoint.startsWith("https://")) {
      throw new FreshetException(
          endpoint
              + " is plain HTTP, over which no token is sent. Use https, or give an emulator a"
              + " connectionString.");
    }
    // The storage libraries' own policy would let a 401 choose the token's audience and tenant.
    return new Access(endpoint, new BearerTokenAuthenticationPolicy(credential, SCOPE), true);
  }

  /** Signs with a connection string's SAS or key. */
  public static Access withSecret(Service service, ConnectionString secret) {
    String endpoint = secret.endpoint(service);
    if (secret.sas().isPresent()) {
      requirePrivate(endpoint);
      secret.dfsEndpoint().ifPresent(Access::requirePrivate);
      AzureSasCredential sas = new AzureSasCredential(secret.sas().get());
      return new Access(endpoint, new AzureSasCredentialPolicy(sas, false), false);
    }
    String key = secret.accountKey();
    String account = secret.accountName();
    HttpPipelinePolicy signer =
        service == Service.TABLE
            ? new TableAzureNamedKeyCredentialPolicy(new AzureNamedKeyCredential(account, key))
            : new StorageSharedKeyCredentialPolicy(new StorageSharedKeyCredential(account, key));
    return new Access(endpoint, signer, false);
  }

  /** A SAS is sent in the request itself, unlike a key, so it needs TLS or loopback. */
  private static void requirePrivate(String endpoint) {
    if (!endpoint.startsWith("https://") && !LakeAddress.isLocal(endpoint)) {
      throw new FreshetException(
          endpoint + " is plain HTTP, over which no SAS is sent. Use https.");
    }
  }
}
