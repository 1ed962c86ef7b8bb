package io.freshet.app.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import java.util.List;
import java.util.stream.Collectors;

/** Writes flat JSON objects as RFC 4180 CSV. */
final class Csv {
  private Csv() {}

  static String of(List<String> columns, List<Fields> rows) {
    StringBuilder out = new StringBuilder(String.join(",", columns)).append("\r\n");
    for (Fields row : rows) {
      out.append(
              columns.stream()
                  .map(column -> cell(row.node().path(column)))
                  .collect(Collectors.joining(",")))
          .append("\r\n");
    }
    return out.toString();
  }

  private static String cell(JsonNode value) {
    String text =
        value.isArray()
            ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining("; "))
            : value.asText();
    // A spreadsheet would run these as a formula. The apostrophe keeps them text.
    text = !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
    return text.matches("(?s).*[\",;\r\n].*") ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
