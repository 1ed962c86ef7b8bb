package io.freshet.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.freshet.core.model.common.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Damages valid samples, in the same way for the same seed. */
public final class Mutator {
  /** What ends, opens or escapes something in one of our formats, and what overflows. */
  private static final List<String> ODD =
      List.of(
          "",
          " ",
          "\n",
          "\r\n",
          "\t",
          "\0",
          "\"",
          "'",
          "`",
          "\\",
          "/",
          "..",
          "../",
          ".",
          ",",
          ":",
          ": ",
          ";",
          "|",
          "*",
          "&a ",
          "*a",
          "<<: ",
          "- ",
          "? ",
          "!!",
          "#",
          "%",
          "%00",
          "%zz",
          "${",
          "${X}",
          "{date}",
          "(",
          ")",
          "[",
          "]",
          "{",
          "}",
          "=",
          "null",
          "true",
          "0",
          "-1",
          "0.5",
          "1e999",
          "2147483648",
          "999999999999999999",
          "9223372036854775807",
          "-9223372036854775808",
          "99999999999999999999",
          "\u0130",
          "\u00df",
          "\u0663",
          "\u2028",
          "\ufeff",
          "\ud83d",
          "\ud83d\ude00",
          "0001-01-01T00:00:00Z",
          "1970-01-01T00:00:00.001Z",
          "9998-12-31T23:59:59Z",
          "+999999999-12-31T23:59:59Z",
          "1000-01-01",
          "2999-12-31",
          "2026-02-30",
          "24:00",
          "36500d",
          "1ms");

  private static final List<String> ODD_JSON =
      List.of(
          "null",
          "true",
          "false",
          "0",
          "-1",
          "1.5",
          "1e400",
          "2147483647",
          "253370764800000",
          "999999999999999999",
          "9223372036854775807",
          "99999999999999999999",
          "[]",
          "{}",
          "[null]",
          "[[]]",
          "[{}]",
          "\"\"");

  /** Longer than a stored row. */
  private static final int LONGEST_RUN = 500_000;

  private final Random random;
  private final List<String> made = new CopyOnWriteArrayList<>();

  Mutator(long seed) {
    // Random's first numbers are alike for neighbouring seeds.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Changes characters, with no regard for the format. */
  public String text(String sample) {
    String text = sample;
    for (int edits = 1 + below(3); edits > 0; edits--) {
      text = edit(text);
    }
    return noted(text);
  }

  /** Mostly changes the structure and leaves valid JSON, which gets past the first check. */
  public String json(String sample) {
    if (below(5) == 0) {
      return text(sample);
    }
    ArrayNode root = Json.object().arrayNode().add(Json.parse("The sample", sample));
    for (int edits = 1 + below(3); edits > 0 && !root.isEmpty(); edits--) {
      edit(root);
    }
    return noted(root.isEmpty() ? "" : root.get(0).toString());
  }

  /** Overwrites a few bytes, and may cut the rest off. */
  public byte[] bytes(byte[] sample) {
    byte[] bytes = sample.clone();
    for (int edits = below(4); edits > 0 && bytes.length > 0; edits--) {
      bytes[below(bytes.length)] = (byte) below(256);
    }
    return below(4) == 0 ? Arrays.copyOf(bytes, below(bytes.length + 1)) : bytes;
  }

  private String edit(String text) {
    int from = below(text.length() + 1);
    int to = Math.min(text.length(), from + below(12));
    int elsewhere = below(text.length() + 1);
    String piece =
        switch (below(8)) {
          case 0 -> "";
          case 1 -> text.substring(elsewhere, Math.min(text.length(), elsewhere + below(80)));
          case 2 -> run(below(2) == 0 ? oneOf(ODD) : text.substring(from, to));
          case 3 -> Character.toString(below(0x250));
          default -> oneOf(ODD);
        };
    return text.substring(0, from)
        + piece
        + (below(20) == 0 ? "" : text.substring(below(2) == 0 ? from : to));
  }

  private String run(String piece) {
    return piece.repeat(
        oneOf(List.of(20, 300, 5_000, 40_000, LONGEST_RUN)) / Math.max(1, piece.length()));
  }

  /** A place that holds a value: a field of an object, or else an index of an array. */
  private record Slot(JsonNode parent, String name, int index) {
    JsonNode get() {
      return parent.isObject() ? parent.get(name) : parent.get(index);
    }

    void set(JsonNode value) {
      if (parent instanceof ObjectNode object) {
        object.set(name, value);
      } else {
        ((ArrayNode) parent).set(index, value);
      }
    }

    JsonNode remove() {
      return parent instanceof ObjectNode object
          ? object.remove(name)
          : ((ArrayNode) parent).remove(index);
    }
  }

  private static void collect(JsonNode node, List<Slot> slots) {
    node.fieldNames().forEachRemaining(name -> slots.add(new Slot(node, name, 0)));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      slots.add(new Slot(node, "", i));
    }
    node.forEach(child -> collect(child, slots));
  }

  private void edit(ArrayNode root) {
    List<Slot> slots = new ArrayList<>();
    collect(root, slots);
    Slot slot = oneOf(slots);
    JsonNode value = slot.get();
    switch (below(10)) {
      case 0 -> slot.remove();
      case 1 -> slot.set(raw(oneOf(ODD_JSON)));
      case 2 -> slot.set(new TextNode(oneOf(ODD)));
      case 3 -> slot.set(oneOf(slots).get().deepCopy());
      case 4 -> {
        int depth = oneOf(List.of(1, 60, 900, 20_000));
        slot.set(
            raw(
                below(2) == 0
                    ? "[".repeat(depth) + value + "]".repeat(depth)
                    : "{\"a\":".repeat(depth) + value + "}".repeat(depth)));
      }
      case 5 -> {
        if (slot.parent() instanceof ObjectNode object) {
          object.set(edit(slot.name()), slot.remove());
        } else {
          int copies = Math.min(oneOf(List.of(1, 300)), LONGEST_RUN / value.toString().length());
          IntStream.range(0, copies)
              .forEach(i -> ((ArrayNode) slot.parent()).add(value.deepCopy()));
        }
      }
      case 6 ->
          slot.set(new TextNode(value.isTextual() ? value.asText() + run("x") : value.toString()));
      default -> slot.set(value.isTextual() ? new TextNode(inner(value)) : raw(oneOf(ODD_JSON)));
    }
  }

  /** Several formats hold JSON in a string. */
  private String inner(JsonNode text) {
    return Json.unquoted(text).isContainerNode() ? json(text.asText()) : edit(text.asText());
  }

  private static JsonNode raw(String json) {
    return Json.object().rawValueNode(new RawValue(json));
  }

  private String noted(String input) {
    made.add(input);
    return input;
  }

  /** What it has made, with long runs cut short. */
  @Override
  public String toString() {
    return made.stream()
        .map(
            input ->
                input.length() <= 600
                    ? input
                    : input.substring(0, 400)
                        + "...("
                        + input.length()
                        + ")..."
                        + input.substring(input.length() - 200))
        .map(input -> new TextNode(input).toString())
        .collect(Collectors.joining(", "));
  }
}
