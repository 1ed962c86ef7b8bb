package io.freshet.connector.azure.identity;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one identity that an environment names. No other is tried when it fails. */
sealed interface Identity {
  /** Says who could not sign in, and what to do about it. */
  String failure();

  static Identity of(Map<String, String> environment) {
    String clientId = setting(environment, "AZURE_CLIENT_ID");
    // Without this variable the SDK would look for an identity at the cloud metadata address.
    if (setting(environment, "IDENTITY_ENDPOINT") != null) {
      return new Managed(
          clientId != null ? clientId : setting(environment, "AzureWebJobsStorage__clientId"));
    }
    String tenantId = setting(environment, "AZURE_TENANT_ID");
    String secret = setting(environment, "AZURE_CLIENT_SECRET");
    if (tenantId != null && clientId != null && secret != null) {
      return SecretReferences.problem("AZURE_CLIENT_SECRET", secret)
          .or(() -> SecretReferences.problem("AZURE_CLIENT_ID", clientId))
          .or(() -> SecretReferences.problem("AZURE_TENANT_ID", tenantId))
          .<Identity>map(Unresolved::new)
          .orElse(new ServicePrincipal(tenantId, clientId, secret));
    }
    return new CliLogin();
  }

  private static @Nullable String setting(Map<String, String> environment, String name) {
    String value = environment.get(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** The app's own identity in Azure: the system-assigned one if there is no client id. */
  record Managed(@Nullable String clientId) implements Identity {
    @Override
    public String failure() {
      return clientId == null
          ? "The app's managed identity could not sign in. Turn on its system-assigned identity, or"
              + " set AZURE_CLIENT_ID to a user-assigned one."
          : "The managed identity " + clientId + " could not sign in. Assign it to the app.";
    }
  }

  /** An app registration with a client secret. */
  record ServicePrincipal(String tenantId, String clientId, String secret) implements Identity {
    @Override
    public String failure() {
      return "The service principal could not sign in. Check AZURE_TENANT_ID and AZURE_CLIENT_ID,"
          + " and that AZURE_CLIENT_SECRET has not expired.";
    }

    @Override
    public String toString() {
      return "ServicePrincipal[" + clientId + "]";
    }
  }

  /** A service principal that cannot even try, because one of its variables has no real value. */
  record Unresolved(String failure) implements Identity {}

  /** Whoever ran {@code az login} on this machine. */
  record CliLogin() implements Identity {
    @Override
    public String failure() {
      return "The Azure CLI is not installed or not signed in. Run az login, or set all of"
          + " AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET.";
    }
  }
}
