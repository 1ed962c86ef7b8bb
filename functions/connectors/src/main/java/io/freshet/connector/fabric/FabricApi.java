package io.freshet.connector.fabric;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.ExpiringCache;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.FabricConfig;
import io.freshet.core.model.lake.FabricItems;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Calls Fabric's REST API. It remembers the names that it has looked up, so share one instance. */
public final class FabricApi {
  static final String READ =
      "Give Freshet's identity a role in the workspace, and have a Fabric admin let service"
          + " principals call Fabric's public APIs.";
  static final String RUN = "Give Freshet's identity the Contributor role in the workspace.";
  private static final Duration NAMES_KEPT = Duration.ofHours(1);

  /** A lakehouse, a pipeline or any other thing in a workspace. */
  record Item(String workspaceId, String workspaceName, String id, String name, String type) {
    /** Its folder on OneLake. */
    String folder() {
      return folders().get(0);
    }

    /** Every way in which that folder is written. */
    List<String> folders() {
      return FabricItems.foldersOf(name, type);
    }

    boolean isLakehouse() {
      return type.equals("Lakehouse");
    }

    boolean isCalled(String typed) {
      return Stream.concat(Stream.of(id, name), folders().stream())
          .anyMatch(typed::equalsIgnoreCase);
    }

    /** Its path below {@code items} or {@code lakehouses}. */
    String path(String collection) {
      return "/v1/workspaces/%s/%s/%s"
          .formatted(RestClient.encode(workspaceId), collection, RestClient.encode(id));
    }
  }

  final RestClient rest;
  private final ExpiringCache<String, List<JsonNode>> lists;

  public FabricApi(FabricConfig config, SignIn signIn, InstantSource clock) {
    rest =
        new RestClient(
            "Fabric",
            config.url(),
            RestClient.tokens(
                config.url(), null, signIn, "https://api.fabric.microsoft.com/.default"),
            clock);
    lists = new ExpiringCache<>(NAMES_KEPT, clock);
  }

  List<JsonNode> list(String path) {
    return rest.list(
        path,
        new RestClient.Paging(
            "value", "continuationToken", token -> path + "?continuationToken=" + inQuery(token)),
        READ,
        items -> false);
  }

  /** Fabric's continuation tokens are percent-encoded already, and must not be encoded twice. */
  private static String inQuery(String token) {
    return RestClient.encode(token).replaceAll("%25(\\p{XDigit}{2})", "%$1");
  }

  List<JsonNode> recentList(String path) {
    return lists.get(path, () -> list(path));
  }

  /** Searches a remembered list, and asks again if that has no match. */
  private List<JsonNode> search(String path, Predicate<JsonNode> wanted) {
    if (recentList(path).stream().noneMatch(wanted)) {
      lists.forget(path);
    }
    return recentList(path).stream().filter(wanted).toList();
  }

  /** The items of a workspace, from its list of {@code items} or of {@code lakehouses}. */
  List<Item> items(String workspace, String collection, Predicate<Item> wanted) {
    JsonNode found =
        search(
                "/v1/workspaces",
                each ->
                    Stream.of("id", "displayName")
                        .anyMatch(
                            field -> AnswerFields.text(each, field).equalsIgnoreCase(workspace)))
            .stream()
            .findFirst()
            .orElseThrow(
                () ->
                    StorageException.refused(
                        "Fabric lists no workspace "
                            + Words.quote(workspace)
                            + ". Check its name. "
                            + READ,
                        null));
    String id = AnswerFields.text(found, "id");
    Function<JsonNode, Item> read =
        item ->
            new Item(
                id,
                AnswerFields.text(found, "displayName"),
                AnswerFields.text(item, "id"),
                AnswerFields.text(item, "displayName"),
                item.path("type").asText("Lakehouse"));
    return search(
            "/v1/workspaces/" + RestClient.encode(id) + "/" + collection,
            item -> wanted.test(read.apply(item)))
        .stream()
        .map(read)
        .toList();
  }

  /** The item at the start of a path on OneLake, which may also be a warehouse or a mirror. */
  Item itemAt(String workspace, String folder) {
    return Stream.of("lakehouses", "items")
        .flatMap(collection -> items(workspace, collection, item -> item.isCalled(folder)).stream())
        .findFirst()
        .orElseThrow(
            () ->
                StorageException.refused(
                    "Fabric lists no item %s in the workspace %s. Check the lake's url."
                        .formatted(Words.quote(folder), Words.quote(workspace)),
                    null));
  }

  /** An item's recent runs, of which Fabric keeps about a hundred. */
  List<JsonNode> runsOf(Item item) {
    return list(item.path("items") + "/jobs/instances");
  }
}
