package io.freshet.connector.azure.identity;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.exception.ClientAuthenticationException;
import com.azure.identity.AzureCliCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import io.freshet.core.model.common.FreshetException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** Turns an identity into the SDK's credential for it. */
final class Credentials {
  /** The CLI starts a Python process, which can outlast the SDK's default on a cold machine. */
  private static final Duration CLI_TIMEOUT = Duration.ofSeconds(30);

  private Credentials() {}

  static Optional<String> problem(TokenCredential credential) {
    try {
      credential.getTokenSync(
          new TokenRequestContext().addScopes("https://storage.azure.com/.default"));
      return Optional.empty();
    } catch (ClientAuthenticationException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  static TokenCredential shared(Identity identity) {
    return new SharedTokens(of(identity), identity.failure(), InstantSource.system());
  }

  static TokenCredential of(Identity identity) {
    if (identity instanceof Identity.Managed managed) {
      return new ManagedIdentityCredentialBuilder().clientId(managed.clientId()).build();
    }
    if (identity instanceof Identity.ServicePrincipal principal) {
      try {
        return new ClientSecretCredentialBuilder()
            .tenantId(principal.tenantId())
            .clientId(principal.clientId())
            .clientSecret(principal.secret())
            .build();
      } catch (IllegalArgumentException e) {
        throw new FreshetException(
            "AZURE_TENANT_ID is not valid. Set it to the tenant's GUID or domain name.", e);
      }
    }
    if (identity instanceof Identity.Unresolved) {
      return request -> Mono.error(new FreshetException(identity.failure()));
    }
    return new AzureCliCredentialBuilder().processTimeout(CLI_TIMEOUT).build();
  }
}
