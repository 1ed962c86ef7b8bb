package io.freshet.connector.yaml;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Secret;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One value in the config, with the name and the line that its errors give. */
final class Setting {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]*)}");
  private static final int MAX_MERGES = 100;
  private static final int SHORTEST_SECRET = 8;

  private final String file;
  private final Variables variables;
  private final Mistakes mistakes;
  private final String name;
  private final int line;
  private final Node node;

  Setting(String file, Variables variables, Mistakes mistakes, Node root) {
    this(file, variables, mistakes, "", lineOf(root), root);
  }

  private Setting(
      String file, Variables variables, Mistakes mistakes, String name, int line, Node node) {
    this.mistakes = mistakes;
    this.file = file;
    this.variables = variables;
    this.name = name;
    this.line = line;
    this.node = node;
  }

  static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }

  ConfigException error(String problem) {
    return new ConfigException(file, line, (name.isEmpty() ? "" : name + ": ") + problem);
  }

  Mistakes mistakes() {
    return mistakes;
  }

  /** Notes a mistake here, and lets the reading go on. */
  void report(String problem) {
    mistakes.add(error(problem));
  }

  /** Runs a check, and adds this setting's name and line to any error. */
  <T> T checked(Supplier<T> check) {
    try {
      return check.get();
    } catch (ConfigException e) {
      throw e;
    } catch (FreshetException e) {
      throw error(withoutVariables(e.getMessage()));
    }
  }

  /** A variable in the wrong place may hold a secret, so an error shows only its name. */
  private String withoutVariables(String message) {
    if (!(node instanceof ScalarNode scalar) || !VARIABLE.matcher(scalar.getValue()).find()) {
      return message;
    }
    String safe =
        message
            .replace(Words.quote(text()), Words.quote(scalar.getValue()))
            .replace(text(), scalar.getValue());
    return text().length() < 20
        ? safe
        : safe.replaceAll("'[^']{20,}'", Matcher.quoteReplacement(Words.quote(scalar.getValue())));
  }

  /** Replaces variables' values by their names in any error, which may quote another setting. */
  static String namingVariables(String message, String config, Map<String, String> environment) {
    String safe = message;
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      String name = "${" + variable.getKey() + "}";
      String value = variable.getValue().strip();
      if (value.length() >= SHORTEST_SECRET && config.contains(name)) {
        safe = safe.replace(Words.quote(value), Words.quote(name)).replace(value, name);
      }
    }
    return safe;
  }

  <T> T as(Function<String, T> parse) {
    return checked(() -> parse.apply(text()));
  }

  boolean isBlank() {
    return node.getTag().equals(Tag.NULL);
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  /** A value that must come from the environment. */
  Secret secret() {
    if (node instanceof ScalarNode scalar && !VARIABLE.matcher(scalar.getValue()).find()) {
      throw error(
          "a secret must not stand in the config. Put it in an environment variable, and write"
              + " ${NAME} here.");
    }
    return new Secret(text());
  }

  /**
   * Reads a secret. If its variable is bad and {@link Variables#mayFail}, the secret is marked as
   * missing, so that the rest of the config still runs. Errors from {@code read} must not quote it.
   */
  Secret secretOrMissing(Function<Setting, Secret> read) {
    try {
      return read.apply(this);
    } catch (ConfigException e) {
      if (node instanceof ScalarNode scalar
          && VARIABLE
              .matcher(scalar.getValue())
              .results()
              .anyMatch(found -> variables.mayFail(found.group(1)))) {
        return Secret.missing(e.getMessage());
      }
      throw e;
    }
  }

  /** A single value, never empty, with its variables filled in. */
  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(
          "this must be a single value, not a list or a map. Put quotes around text that starts"
              + " with a bracket.");
    }
    String text =
        VARIABLE
            .matcher(scalar.getValue())
            .replaceAll(variable -> Matcher.quoteReplacement(variable(variable.group(1))))
            .strip();
    if (text.isEmpty() || isBlank()) {
      throw error("this is empty. Give it a value, or remove the key.");
    }
    return text;
  }

  private String variable(String variable) {
    String value = variables.values().get(variable);
    if (value == null) {
      throw error(
          "the environment variable "
              + variable
              + " is not set. Set it, or in Azure add it as an app setting.");
    }
    Optional<String> unresolved = variables.unresolved(variable);
    if (unresolved.isPresent()) {
      throw error(unresolved.get());
    }
    return value;
  }

  /** A list's items. A single value is a list of one. */
  List<Setting> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream()
          .map(item -> new Setting(file, variables, mistakes, name, lineOf(item), item))
          .toList();
    }
    return isBlank() ? List.of() : List.of(this);
  }

  /** A map whose keys the user chooses, in the order written. */
  Map<String, Setting> entries() {
    Map<String, Setting> entries = new LinkedHashMap<>();
    Deque<Setting> maps = new ArrayDeque<>(isBlank() ? List.of() : List.of(this));
    for (int merged = 0; !maps.isEmpty(); merged++) {
      if (merged > MAX_MERGES) {
        throw error(
            "this merges more than " + MAX_MERGES + " maps, or merges itself. Write its keys out.");
      }
      Map<String, Setting> own = maps.remove().ownEntries();
      Optional.ofNullable(own.remove("<<")).ifPresent(merge -> maps.addAll(merge.items()));
      own.forEach(entries::putIfAbsent);
    }
    return entries;
  }

  private Map<String, Setting> ownEntries() {
    if (!(node instanceof MappingNode map)) {
      throw error(
          "this must be a map of keys and values. Write each as 'key: value', with a space after"
              + " the colon.");
    }
    Map<String, Setting> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : map.getValue()) {
      int at = lineOf(tuple.getKeyNode());
      String key = new Setting(file, variables, mistakes, name, at, tuple.getKeyNode()).text();
      Setting value =
          new Setting(
              file,
              variables,
              mistakes,
              name.isEmpty() ? key : name + "." + key,
              at,
              tuple.getValueNode());
      Setting earlier = entries.put(key, value);
      if (earlier != null) {
        value.report("this key is already on line " + earlier.line + ". Keep one of the two.");
      }
    }
    return entries;
  }

  /** A map that takes only the given keys. */
  Section section(List<String> known) {
    Map<String, Setting> entries = entries();
    for (Map.Entry<String, Setting> entry : List.copyOf(entries.entrySet())) {
      String key = entry.getKey();
      if (!known.contains(key)) {
        Optional<String> meant = Words.slipFor(key, known);
        entry
            .getValue()
            .report(
                "unknown key "
                    + Words.quote(key)
                    + ". "
                    + meant
                        .map(near -> "The nearest known key is " + near + ".")
                        .orElseGet(() -> Keys.advice(key, known)));
        // It is read as that key, or the key would be reported as missing too.
        meant.ifPresent(near -> entries.putIfAbsent(near, entry.getValue()));
      }
    }
    return new Section(this, entries);
  }
}
