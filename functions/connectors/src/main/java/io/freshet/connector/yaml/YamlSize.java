package io.freshet.connector.yaml;

import java.util.IdentityHashMap;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Limits the size of a config with its aliases written out, which is what reading it costs. */
final class YamlSize {
  private static final int MAX_VALUE_LENGTH = 4_096;
  private static final long MAX_CHARACTERS = 2L * YamlText.MAX_BYTES;

  private final String file;
  private final IdentityHashMap<Node, Long> anchored = new IdentityHashMap<>();

  private YamlSize(String file) {
    this.file = file;
  }

  static void check(String file, Node root) {
    new YamlSize(file).of(root);
  }

  /** An anchor comes before its aliases, so this goes no deeper than the text is nested. */
  private long of(Node node) {
    // An alias inside its own anchor counts for nothing here. The reader refuses it.
    Long known = node.getAnchor() == null ? null : anchored.putIfAbsent(node, 0L);
    if (known != null) {
      return known;
    }
    long size = 1;
    if (node instanceof ScalarNode scalar) {
      size += scalar.getValue().length();
      if (scalar.getValue().length() > MAX_VALUE_LENGTH) {
        throw error(
            node,
            "this value is over the limit of 4,096 characters. Shorten it, or close its quotes.");
      }
    } else if (node instanceof SequenceNode list) {
      size += list.getValue().stream().mapToLong(this::of).sum();
    } else if (node instanceof MappingNode map) {
      size +=
          map.getValue().stream()
              .mapToLong(entry -> of(entry.getKeyNode()) + of(entry.getValueNode()))
              .sum();
    }
    if (size > MAX_CHARACTERS) {
      throw error(
          node,
          "with its aliases written out, this is over the limit of 6 MiB. Use patterns in place of"
              + " long lists.");
    }
    anchored.replace(node, size);
    return size;
  }

  private ConfigException error(Node node, String problem) {
    return new ConfigException(file, Setting.lineOf(node), problem);
  }
}
