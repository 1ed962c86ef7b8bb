package io.freshet.testkit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Fields;
import java.util.UUID;

/** Storage events in their documented shapes, for one ADLS container and one OneLake item. */
public final class TestEvents {
  public static final String ADLS_URL = "abfss://lake@acme.dfs.core.windows.net/sales";
  public static final String WORKSPACE = "aaaaaaaa-0000-4000-8000-000000000001";
  public static final String ITEM = "bbbbbbbb-0000-4000-8000-000000000002";
  public static final String ONE_LAKE_URL =
      "https://onelake.dfs.fabric.microsoft.com/" + WORKSPACE + "/" + ITEM;

  private TestEvents() {}

  /** An event in the Event Grid schema, for a path below {@link #ADLS_URL}. */
  public static Fields adls(String type, String api, String path) {
    return storage("acme", "lake", type, api, "sales/" + path);
  }

  public static Fields storage(
      String account, String container, String type, String api, String path) {
    return new Fields()
        .text("id", UUID.randomUUID().toString())
        .text(
            "topic",
            "/subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/"
                + account)
        .text("subject", "/blobServices/default/containers/" + container + "/blobs/" + path)
        .text("eventType", "Microsoft.Storage." + type)
        .object("data", new Fields().text("api", api));
  }

  /** The same event in the CloudEvents schema. */
  public static Fields asCloudEvent(Fields event) {
    ObjectNode node = event.node();
    return event
        .text("specversion", "1.0")
        .text("source", node.remove("topic").asText())
        .text("type", node.remove("eventType").asText());
  }

  /** An event with no URL in it, for a path below {@link #ONE_LAKE_URL}. */
  public static Fields oneLake(String type, String api, String path) {
    return new Fields()
        .text("specversion", "1.0")
        .text("type", "Microsoft.Fabric.OneLake." + type)
        .text("source", "/tenants/t/workspaces/" + WORKSPACE + "/items/" + ITEM)
        .text("subject", "/" + path)
        .object("data", new Fields().text("api", api));
  }
}
