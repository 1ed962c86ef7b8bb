package io.freshet.core.store;

import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;

import com.fasterxml.jackson.databind.SerializationFeature;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Function;

/**
 * Turns records into stored text. Their component names are the stored format: renaming one needs a
 * new format version and a migration.
 */
final class StoredJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .addModule(new JavaTimeModule()).disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS).disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .build();

  private StoredJson() {}

  static int length(Object value) {
    return write(value, false).length();
  }

  static String write(Object value) {
    return write(value, true);
  }

  private static String write(Object value, boolean pack) {
    try {
      String json = MAPPER.writeValueAsString(value);
      return pack ? Packed.pack(json) : json;
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T> T read(String partition, StateStore.Row row, Class<T> type) {
    try {
      return MAPPER.readValue(Packed.unpack(row.value()), type);
    } catch (IOException e) {
      throw StorageException.refused(
          "The stored row '"
              + row.key()
              + "' in '"
              + partition
              + "' is damaged. Restore it from a backup, or delete it.",
          e);
    }
  }
}
