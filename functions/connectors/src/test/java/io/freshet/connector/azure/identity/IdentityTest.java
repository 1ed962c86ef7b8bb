package io.freshet.connector.azure.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.azure.identity.AzureCliCredential;
import com.azure.identity.ClientSecretCredential;
import com.azure.identity.ManagedIdentityCredential;
import io.freshet.core.model.common.FreshetException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdentityTest {
  private static final Map<String, String> PRINCIPAL =
      Map.of("AZURE_TENANT_ID", "tenant", "AZURE_CLIENT_ID", "app", "AZURE_CLIENT_SECRET", "hush");

  @Test
  void inAzureTheManagedIdentityWins() {
    Identity identity =
        Identity.of(
            Map.of(
                "IDENTITY_ENDPOINT",
                "set",
                "AZURE_TENANT_ID",
                "tenant",
                "AZURE_CLIENT_ID",
                "app",
                "AZURE_CLIENT_SECRET",
                "hush",
                "AzureWebJobsStorage__clientId",
                "host"));

    assertThat(identity).isEqualTo(new Identity.Managed("app"));
    assertThat(Credentials.of(identity)).isInstanceOf(ManagedIdentityCredential.class);
  }

  @Test
  void theManagedIdentityIsTheHostsOrElseSystemAssigned() {
    assertThat(
            Identity.of(
                Map.of("IDENTITY_ENDPOINT", "set", "AzureWebJobsStorage__clientId", "host")))
        .isEqualTo(new Identity.Managed("host"));
    assertThat(Identity.of(Map.of("IDENTITY_ENDPOINT", "set", "AZURE_CLIENT_ID", "")))
        .isEqualTo(new Identity.Managed(null));
  }

  @Test
  void elsewhereAServicePrincipalComesFirst() {
    Identity identity = Identity.of(PRINCIPAL);

    assertThat(identity).isEqualTo(new Identity.ServicePrincipal("tenant", "app", "hush"));
    assertThat(Credentials.of(identity)).isInstanceOf(ClientSecretCredential.class);
    assertThat(identity + identity.failure()).doesNotContain("hush");
  }

  @Test
  void aClientIdAloneNeverMeansAManagedIdentity() {
    Identity identity =
        Identity.of(
            Map.of(
                "AZURE_CLIENT_ID",
                "app",
                "AzureWebJobsStorage__clientId",
                "host",
                "IDENTITY_ENDPOINT",
                " "));

    assertThat(Credentials.of(identity)).isInstanceOf(AzureCliCredential.class);
    assertThat(identity.failure()).contains("az login");
  }

  @Test
  void aBadTenantNamesItsVariable() {
    assertThatExceptionOfType(FreshetException.class)
        .isThrownBy(
            () -> Credentials.of(new Identity.ServicePrincipal("<tenant id>", "app", "hush")))
        .withMessageContaining("AZURE_TENANT_ID");
  }

  @Test
  void aClientSecretThatDidNotResolveIsSentNowhere() {
    Map<String, String> environment = new HashMap<>(PRINCIPAL);
    environment.put("AZURE_CLIENT_SECRET", "@Microsoft.KeyVault(VaultName=acme;SecretName=app)");

    // This comes first, so that a failure of this test never calls the sign-in service.
    assertThat(Identity.of(environment)).isNotInstanceOf(Identity.ServicePrincipal.class);
    assertThat(SignIn.of(environment).problem().orElseThrow())
        .contains("AZURE_CLIENT_SECRET", "the secret app in the Key Vault acme");
  }

  @Test
  void everyClientGetsTheSameCredential() {
    SignIn signIn = SignIn.of(PRINCIPAL);

    assertThat(signIn.credential()).isInstanceOf(SharedTokens.class).isSameAs(signIn.credential());
  }
}
