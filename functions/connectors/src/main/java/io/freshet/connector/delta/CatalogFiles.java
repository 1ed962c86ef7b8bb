package io.freshet.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.rules.lineage.LineageBuilder;
import io.freshet.core.rules.lineage.SourceList;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Reads the undocumented file in which Fabric's catalog may keep a view's sources. */
final class CatalogFiles {
  private static final String NAME = "_metadata/table.json.gz";
  private static final String WHAT = "Its catalog file " + NAME;
  private static final int MAX_BYTES = 16 << 20;

  private CatalogFiles() {}

  static Optional<TableFacts.CatalogFile> read(LakeFiles files, String table) {
    String path = LakeAddress.join(table, NAME);
    Optional<LakeFiles.Content> opened = files.open(path, 0);
    if (opened.isEmpty()) {
      return Optional.empty();
    }
    byte[] bytes;
    try (LakeFiles.Content content = opened.get()) {
      bytes = content.bytes().readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw LogFolder.interrupted(path, e);
    }
    JsonNode file;
    try {
      file = Json.parse(WHAT, unpack(bytes));
    } catch (FreshetException e) {
      // Plain tables have such a file too, so one that cannot be read does not make a view.
      return Optional.of(new TableFacts.CatalogFile(null, e.getMessage(), false));
    }
    if (find(file.path("properties"), TableFacts.SOURCE_TYPE)
        .filter(type -> type.asText().equalsIgnoreCase(TableFacts.FILES_SOURCE))
        .isPresent()) {
      return Optional.of(new TableFacts.CatalogFile(null, null, false, true));
    }
    try {
      return sources(file).map(json -> new TableFacts.CatalogFile(json, null, true));
    } catch (FreshetException e) {
      return Optional.of(new TableFacts.CatalogFile(null, e.getMessage(), true));
    }
  }

  /** Despite its name, the file is reported to be zlib. It can be gzip or plain JSON too. */
  private static String unpack(byte[] bytes) {
    byte[] plain = bytes;
    boolean gzip = bytes.length > 1 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
    // RFC 1950 puts the method, 8, in the low bits of the first byte, which no JSON starts with.
    if (gzip || (bytes.length > 1 && (bytes[0] & 0x0f) == 8)) {
      InputStream packed = new ByteArrayInputStream(bytes);
      try (InputStream in = gzip ? new GZIPInputStream(packed) : new InflaterInputStream(packed)) {
        plain = in.readNBytes(MAX_BYTES + 1);
      } catch (IOException e) {
        throw new FreshetException(
            WHAT + " is not a whole " + (gzip ? "gzip" : "zlib") + " file.", e);
      }
    }
    if (plain.length > MAX_BYTES) {
      throw new FreshetException(WHAT + " is over the limit of 16 MiB unpacked.");
    }
    return new String(plain, UTF_8);
  }

  private static Optional<String> sources(JsonNode file) {
    boolean isView = find(file, "viewText").isPresent();
    Optional<String> json =
        find(file, "sourceEntities")
            .or(() -> find(file, LineageBuilder.PROPERTY))
            .map(value -> value.isTextual() ? value.asText() : value.toString());
    if (json.isEmpty() && isView) {
      throw new FreshetException(WHAT + " says that it is a view, but lists no sources.");
    }
    if (json.filter(text -> text.length() > SourceList.MAX_LENGTH).isPresent()) {
      throw new FreshetException(
          WHAT + " lists sources past the limit of " + SourceList.MAX_LENGTH + " characters.");
    }
    return json;
  }

  /** The first value under the key that is not empty, at any depth and in any letter case. */
  private static Optional<JsonNode> find(JsonNode node, String key) {
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      JsonNode value = field.getValue();
      boolean filled = value.isTextual() ? !value.asText().isBlank() : !value.isEmpty();
      if (filled && field.getKey().equalsIgnoreCase(key)) {
        return Optional.of(value);
      }
    }
    return node.valueStream().flatMap(child -> find(child, key).stream()).findFirst();
  }
}
