package io.freshet.connector.eventhouse;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.port.Platform;
import io.freshet.core.port.PlatformInventory;
import java.time.Instant;
import java.time.InstantSource;

/** An Eventhouse or an Azure Data Explorer cluster. */
public final class Eventhouse implements Platform {
  private final PlatformConfig config;
  private final RestClient rest;
  private final Ingestions ingestions = new Ingestions();

  public Eventhouse(PlatformConfig config, SignIn signIn, InstantSource clock) {
    this.config = config;
    rest =
        new RestClient(
            "Kusto",
            config.url(),
            RestClient.tokens(config.url(), config.token(), signIn, config.url() + "/.default"),
            clock);
  }

  @Override
  public PlatformInventory inventory(Instant now) {
    return PlatformInventory.ofParts(
        config.scope(),
        database ->
            new KustoDatabase(config, new KustoApi(rest, database), now)
                .observedAssets(ingestions));
  }
}
