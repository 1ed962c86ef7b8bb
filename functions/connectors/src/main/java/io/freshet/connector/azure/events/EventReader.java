package io.freshet.connector.azure.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.event.StorageEvent;
import io.freshet.core.model.lake.LakeAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what one event says happened, and where. */
final class EventReader {
  private static final String STORAGE = "microsoft.storage.";
  private static final String ONE_LAKE = "microsoft.fabric.onelake.";

  private static final Set<String> FILE_TYPES =
      Set.of("blobcreated", "blobrenamed", "filecreated", "filerenamed");
  private static final Set<String> FOLDER_TYPES =
      Set.of("directorydeleted", "directoryrenamed", "folderdeleted", "folderrenamed");

  /** These make an empty file. Another event follows once it has its content. */
  private static final Set<String> STILL_EMPTY = Set.of("createfile", "sftpcreate");

  private static final Pattern ACCOUNT = Pattern.compile("(?i)/storageAccounts/([^/]+)");
  private static final Pattern BLOB =
      Pattern.compile("(?is)/?blobServices/default/containers/([^/]+)/blobs/(.*?)/?");
  private static final Pattern ITEM = Pattern.compile("(?i)/workspaces/([^/]+)/items/([^/]+)");

  private EventReader() {}

  static String type(JsonNode event) {
    return either(event, "eventType", "type");
  }

  private static String either(JsonNode event, String eventGridName, String cloudEventsName) {
    JsonNode value =
        event.path(eventGridName).isTextual()
            ? event.path(eventGridName)
            : event.path(cloudEventsName);
    return value.isTextual() ? value.asText() : "";
  }

  static List<StorageEvent> changes(JsonNode event) {
    String type = Texts.fold(type(event));
    String action = type.substring(type.lastIndexOf('.') + 1);
    JsonNode data = data(event);
    boolean file =
        FILE_TYPES.contains(action) && !STILL_EMPTY.contains(Texts.fold(data.path("api").asText()));
    if (!file && !FOLDER_TYPES.contains(action)) {
      return List.of();
    }
    StorageEvent.Type kind =
        file ? StorageEvent.Type.FILE_PUBLISHED : StorageEvent.Type.FOLDER_CHANGED;
    String origin = either(event, "topic", "source");
    // Subjects are not percent-encoded, so they are taken as they stand.
    String subject = event.path("subject").asText();
    Optional<StorageEvent> target = Optional.empty();
    if (type.startsWith(ONE_LAKE)) {
      target = inOneLake(kind, origin, subject);
    } else if (type.startsWith(STORAGE)) {
      target = inStorage(kind, origin, subject, data);
    }
    return target.map(found -> file ? List.of(found) : withOldName(found, data)).orElse(List.of());
  }

  /** Flows and eventstreams sometimes pass {@code data} on as a string. */
  static JsonNode data(JsonNode event) {
    return Json.unquoted(event.path("data"));
  }

  private static Optional<StorageEvent> inOneLake(
      StorageEvent.Type kind, String source, String subject) {
    Matcher item = ITEM.matcher(source);
    return item.find()
        ? Optional.of(
            new StorageEvent(
                kind,
                "onelake",
                item.group(1),
                item.group(2) + "/" + subject.replaceAll("^/|/$", "")))
        : Optional.empty();
  }

  private static Optional<StorageEvent> inStorage(
      StorageEvent.Type kind, String topic, String subject, JsonNode data) {
    Matcher blob = BLOB.matcher(subject);
    Matcher account = ACCOUNT.matcher(topic);
    if (!blob.matches()) {
      return Optional.empty();
    }
    return (account.find()
            ? Optional.of(account.group(1))
            : address(data, "url")
                .or(() -> address(data, "destinationUrl"))
                .map(LakeAddress::account))
        .map(name -> new StorageEvent(kind, name, blob.group(1), blob.group(2)));
  }

  /** A renamed folder's subject is its new name. Its old name is only in a URL. */
  private static List<StorageEvent> withOldName(StorageEvent target, JsonNode data) {
    return address(data, "sourceUrl")
        .map(
            old ->
                List.of(
                    target,
                    new StorageEvent(target.type(), old.account(), old.container(), old.path())))
        .orElse(List.of(target));
  }

  private static Optional<LakeAddress> address(JsonNode data, String field) {
    try {
      return data.path(field).isTextual()
          ? Optional.of(LakeAddress.parse(data.path(field).asText()))
          : Optional.empty();
    } catch (FreshetException e) {
      return Optional.empty();
    }
  }
}
