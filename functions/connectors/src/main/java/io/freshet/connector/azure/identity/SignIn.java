package io.freshet.connector.azure.identity;

import com.azure.core.credential.TokenCredential;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How this process signs in to Azure: as a managed identity when it runs there, else as the service
 * principal in its environment, else with the Azure CLI's login. Make one and share it.
 */
public final class SignIn {
  private final Identity identity;
  private @Nullable TokenCredential credential;

  private SignIn(Identity identity) {
    this.identity = identity;
  }

  /** Chooses the identity. Loads no Azure class, so a run on a folder pays nothing for it. */
  public static SignIn of(Map<String, String> environment) {
    return new SignIn(Identity.of(environment));
  }

  /**
   * The credential for every client, which keeps one token for each scope. A failure to get one is
   * a {@code ClientAuthenticationException} whose message can be shown as it is.
   */
  public synchronized TokenCredential credential() {
    if (credential == null) {
      credential = Credentials.shared(identity);
    }
    return credential;
  }

  /** Who signs in, in words. */
  public String name() {
    if (identity instanceof Identity.Managed) {
      return "managed identity";
    }
    return identity instanceof Identity.CliLogin ? "Azure CLI login" : "service principal";
  }

  /** Asks for a storage token, and returns why there is none, with the fix. */
  public Optional<String> problem() {
    return Credentials.problem(credential());
  }
}
