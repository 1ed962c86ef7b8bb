package io.freshet.functions;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The built zip, unpacked. A {@link FunctionsHost} runs it. */
final class DeployedZip {
  static final Path FILE = Shared.ROOT.resolve("functions/app/target/freshet-functions.zip");

  final Path root;
  final Map<String, JsonNode> functions = new TreeMap<>();
  final List<Path> jars = new ArrayList<>();

  DeployedZip(Path root) throws IOException {
    this.root = root;
    try (ZipFile zip = new ZipFile(FILE.toFile())) {
      for (ZipEntry entry : zip.stream().filter(candidate -> !candidate.isDirectory()).toList()) {
        Path file =
            TestTable.write(
                root.resolve(entry.getName()), zip.getInputStream(entry).readAllBytes());
        if (entry.getName().endsWith(".jar")) {
          jars.add(file);
        } else if (file.endsWith("function.json")) {
          functions.put(
              file.getParent().getFileName().toString(),
              Json.parse(entry.getName(), Files.readString(file)));
        }
      }
    }
  }

  JsonNode trigger(String function) {
    return functions.get(function).path("bindings").get(0);
  }
}
