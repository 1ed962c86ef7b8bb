package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.connector.delta.RatifiedLog;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.ExpiringCache;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.ObservedAsset;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens a table's Delta log with the temporary credentials that Unity Catalog gives for it. */
final class TableLogs {
  private static final String GRANT =
      " on external data access for the metastore and grant Freshet's identity EXTERNAL USE SCHEMA"
          + " on ";
  private static final Duration RENEW_BEFORE = Duration.ofMinutes(5);

  private record Opened(LakeFiles files, Instant expiresAt) {}

  private final DatabricksApi api;
  private final boolean local;
  private final SignIn signIn;
  private final InstantSource clock;
  private final ExpiringCache<String, Opened> opened;

  TableLogs(DatabricksApi api, PlatformConfig platform, SignIn signIn, InstantSource clock) {
    this.api = api;
    this.signIn = signIn;
    this.clock = clock;
    local = LakeAddress.isLocal(platform.url());
    opened = new ExpiringCache<>(Duration.ofHours(1), clock);
  }

  /** The result is empty unless the location is on Azure Storage or an emulator. */
  static Optional<LakeAddress> address(String location) {
    try {
      return Optional.of(LakeAddress.parse(location));
    } catch (FreshetException e) {
      return Optional.empty();
    }
  }

  ObservedAsset.Dating of(CatalogTable table) {
    if (!table.text("data_source_format").matches("DELTA|")
        || table.text("table_type").equals("FOREIGN")) {
      return new ObservedAsset.Undated(
          "It is not a Delta table in Databricks' own storage, so its data changes cannot be dated."
              + " Load it into one, or exclude it.");
    }
    String id = table.text("table_id");
    return new ObservedAsset.Logged(
        () -> {
          Instant expiresAt = opened.get(id, () -> open(table)).expiresAt();
          if (expiresAt.isBefore(clock.instant().plus(RENEW_BEFORE))) {
            opened.forget(id);
          }
          LakeFiles files = opened.get(id, () -> open(table)).files();
          return table.isCatalogManaged() ? ratified(table, files) : files;
        });
  }

  /**
   * The catalog is asked for every read. An answer from before another worker's read would make the
   * table seem to have gone back to an earlier version.
   */
  private RatifiedLog ratified(CatalogTable table, LakeFiles files) {
    List<String> parts = table.parts().stream().map(RestClient::encode).toList();
    JsonNode loaded =
        api.rest
            .get(
                DatabricksApi.CATALOG
                    + "/delta/v1/catalogs/%s/schemas/%s/tables/%s".formatted(parts.toArray()))
            .require(
                "It is catalog-managed, so only Unity Catalog's Delta API knows its newest commits."
                    + " Check that the workspace offers that API and that Freshet's identity has"
                    + " SELECT on the table, or exclude it.");
    String id = table.text("table_id");
    if (!AnswerFields.text(loaded.path("metadata"), "table-uuid").equalsIgnoreCase(id)) {
      throw StorageException.refused(
          "Unity Catalog's Delta API answered for another table of this name. If it was just"
              + " created again, the next pass reads it.",
          null);
    }
    long latest = loaded.path("latest-table-version").asLong(-1);
    if (latest < 0) {
      throw StorageException.refused(
          "It is catalog-managed, but Unity Catalog's Delta API does not give its latest version."
              + " Exclude it.",
          null);
    }
    Map<Long, String> staged = new HashMap<>();
    for (JsonNode commit : loaded.path("commits")) {
      staged.put(commit.path("version").asLong(-1), AnswerFields.text(commit, "file-name"));
    }
    return new RatifiedLog(files, id, latest, staged);
  }

  private Opened open(CatalogTable table) {
    JsonNode granted =
        api.rest
            .ask(
                "/api/2.0/unity-catalog/temporary-table-credentials",
                new Fields().text("table_id", table.text("table_id")).text("operation", "READ"))
            .require(
                "Its data changes cannot be dated. "
                    + (table.isCatalogManaged() ? "Turn" : "Add its storage as a lake, or turn")
                    + GRANT
                    + String.join(".", table.parts().subList(0, 2))
                    + ".");
    String sas = AnswerFields.text(granted.path("azure_user_delegation_sas"), "sas_token");
    // Only the SAS goes to this address. A workspace that is not local may not name a local one.
    LakeAddress address =
        address(AnswerFields.text(granted, "url"))
            .filter(at -> !sas.isEmpty() && (local || !LakeAddress.isLocal(at.endpoint())))
            .orElseThrow(
                () ->
                    StorageException.refused(
                        "Unity Catalog gave no SAS for Azure Storage, so its data changes cannot be"
                            + " dated. "
                            + (table.isCatalogManaged()
                                ? "Exclude it."
                                : "Add its storage as a lake."),
                        null));
    return new Opened(
        Lakes.open(
            address,
            "BlobEndpoint="
                + address.endpoint().replace(".dfs.", ".blob.")
                + ";SharedAccessSignature="
                + sas,
            signIn),
        AnswerFields.time(granted, "expiration_time").orElse(Times.LATEST));
  }
}
