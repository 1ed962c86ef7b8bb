package io.freshet.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.function.BiFunction;

/** The checkout's JSON files, by their paths from its root. */
public final class JsonFiles {
  private static final int WIDTH = 140;

  private JsonFiles() {}

  public static JsonNode read(String path) {
    try {
      return Json.parse(path, Files.readString(Shared.ROOT.resolve(path)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What fits on one line stays on one, so that a schema has a line for each field. */
  public static void write(String path, JsonNode value) {
    TestTable.write(
        Shared.ROOT.resolve(path),
        (wrapped(value, "", "") + "\n").getBytes(StandardCharsets.UTF_8));
  }

  private static String wrapped(JsonNode value, String indent, String label) {
    String line = indent + flat(label, value);
    if (line.length() < WIDTH || value.isEmpty()) {
      return line;
    }
    List<String> lines = members(value, (name, member) -> wrapped(member, indent + "  ", name));
    return indent + label + bracket(value, "\n" + String.join(",\n", lines) + "\n" + indent);
  }

  private static String flat(String label, JsonNode value) {
    return label
        + (value.isContainerNode()
            ? bracket(value, String.join(", ", members(value, JsonFiles::flat)))
            : value.toString());
  }

  private static List<String> members(JsonNode value, BiFunction<String, JsonNode, String> form) {
    return value.isArray()
        ? value.valueStream().map(item -> form.apply("", item)).toList()
        : value
            .propertyStream()
            .map(field -> form.apply(new TextNode(field.getKey()) + ": ", field.getValue()))
            .toList();
  }

  private static String bracket(JsonNode value, String inside) {
    return value.isArray() ? "[" + inside + "]" : "{" + inside + "}";
  }
}
