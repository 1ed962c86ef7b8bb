package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.config.PlatformConfig;
import java.time.InstantSource;
import java.util.List;

/** The REST calls to one workspace. None of them starts a warehouse or a cluster. */
final class DatabricksApi {
  static final String CATALOG = "/api/2.1/unity-catalog";

  /** Entra ID uses this one resource id for every Azure Databricks workspace. */
  private static final String SCOPE = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d/.default";

  final RestClient rest;

  DatabricksApi(PlatformConfig config, SignIn signIn, InstantSource clock) {
    rest =
        new RestClient(
            "Databricks",
            config.url(),
            RestClient.tokens(config.url(), config.token(), signIn, SCOPE),
            clock);
  }

  /** Reads a list to its end. The path has a query, which each page repeats. */
  List<JsonNode> list(String path, String items, String fix) {
    return rest.list(path, paging(path, items), fix, read -> false);
  }

  static RestClient.Paging paging(String path, String items) {
    return new RestClient.Paging(
        items, "next_page_token", token -> path + "&page_token=" + RestClient.encode(token));
  }

  static String pipeline(String id) {
    return "/api/2.0/pipelines/" + RestClient.encode(id);
  }
}
