package io.freshet.connector.yaml;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns a config's bytes into YAML nodes. No objects are built, so every scalar stays text. */
final class YamlText {
  static final int MAX_BYTES = 3 << 20;

  private static final int MAX_ALIASES = 1_000;
  private static final int MAX_DEPTH = 20;
  private static final int MAX_VALUES = 300_000;

  private YamlText() {}

  static Node parse(String file, String text) {
    String yaml = text.startsWith("\uFEFF") ? text.substring(1) : text;
    // Text that is pasted from a web page or a chat has no-break spaces.
    yaml = yaml.replace('\u00a0', ' ');
    // Tabs are white space in JSON, and at the end of any line, but YAML's scanner refuses them.
    // Nor does it know JSON's escaped slash.
    yaml =
        yaml.stripLeading().startsWith("{")
            ? yaml.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2")
            : yaml.lines().map(String::stripTrailing).collect(Collectors.joining("\n"));
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(MAX_ALIASES);
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setCodePointLimit(MAX_BYTES);
    List<Node> documents = new ArrayList<>();
    try {
      Composer composer = composer(file, yaml, options);
      while (composer.checkNode()) {
        documents.add(composer.getNode());
      }
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a secret.
      Mark at = e.getProblemMark();
      String problem = Words.cut(String.valueOf(e.getProblem()), 200);
      int line = at == null ? 1 : at.getLine() + 1;
      throw new ConfigException(
          file, line, "this is not valid YAML (" + problem + ")." + advice(e));
    } catch (YAMLException e) {
      throw new FreshetException(
          file + " cannot be read as YAML: " + e.getMessage() + ". Save it as plain UTF-8 text.",
          e);
    }
    documents.removeIf(node -> node.getTag().equals(Tag.NULL));
    if (documents.isEmpty()) {
      throw new ConfigException(
          file, 1, "the config is empty. It needs at least lakes, each with a url.");
    }
    if (documents.size() > 1) {
      throw new ConfigException(
          file,
          Setting.lineOf(documents.get(1)),
          "a second YAML document starts here. Remove the --- before it.");
    }
    YamlSize.check(file, documents.get(0));
    return documents.get(0);
  }

  /** Counts values as they are read, since each takes a hundred times its text in memory. */
  private static Composer composer(String file, String yaml, LoaderOptions options) {
    return new Composer(
        new ParserImpl(new StreamReader(yaml), options) {
          private int values;

          @Override
          public Event getEvent() {
            Event event = super.getEvent();
            if (event instanceof NodeEvent && ++values > MAX_VALUES) {
              throw new ConfigException(
                  file,
                  event.getStartMark().getLine() + 1,
                  "the config is over the limit of 300,000 keys and values. Use patterns in place"
                      + " of long lists.");
            }
            return event;
          }
        },
        new Resolver(),
        options);
  }

  private static String advice(MarkedYAMLException e) {
    String said = e.getContext() + " " + e.getProblem();
    if (said.contains("alias")) {
      return " Put quotes around a pattern that starts with *.";
    } else if (said.contains("double-quoted") && said.contains("escape")) {
      return " Write a Windows path with forward slashes, or in single quotes.";
    } else if (said.contains("flow")) {
      return " Close each bracket, and inside brackets put quotes around a value that holds { or"
          + " }.";
    }
    return said.contains("TAB")
        ? " Indent with spaces, not tabs."
        : " Check the indentation and the quotes here and on the line above.";
  }
}
