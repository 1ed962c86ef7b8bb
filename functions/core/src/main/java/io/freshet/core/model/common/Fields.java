package io.freshet.core.model.common;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds a JSON object that leaves absent values out, because Power Automate handles nulls badly.
 */
public final class Fields {
  private final ObjectNode node = Json.object();

  public Fields text(String name, @Nullable String value) {
    if (value != null) {
      node.put(name, value);
    }
    return this;
  }

  public Fields number(String name, @Nullable Number value) {
    if (value != null) {
      node.put(name, value.longValue());
    }
    return this;
  }

  public Fields flag(String name, boolean value) {
    node.put(name, value);
    return this;
  }

  public Fields time(String name, @Nullable Instant value) {
    return text(name, value == null ? null : Times.wire(value));
  }

  public Fields word(String name, @Nullable Enum<?> value) {
    return text(name, value == null ? null : Words.wire(value));
  }

  public Fields texts(String name, Collection<String> values) {
    values.forEach(node.putArray(name)::add);
    return this;
  }

  public Fields object(String name, Fields value) {
    node.set(name, value.node);
    return this;
  }

  public <T> Fields objects(String name, Collection<T> values, Function<T, Fields> form) {
    ArrayNode array = node.putArray(name);
    values.forEach(value -> array.add(form.apply(value).node));
    return this;
  }

  public ObjectNode node() {
    return node;
  }

  @Override
  public String toString() {
    return node.toString();
  }
}
