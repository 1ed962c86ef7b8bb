package io.freshet.core.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonInclude.Value;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into stored text and back. Their component names and enum constants are the stored
 * format, so renaming one needs a migration in {@link StateFormat}.
 */
final class StoredJson {

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .annotationIntrospector(new AbsentFields())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .defaultPropertyInclusion(Value.construct(Include.NON_NULL, Include.ALWAYS))
          .addModule(new JavaTimeModule())
          .defaultLeniency(false)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .build();

  /** Decides from a field's declaration what it reads as when a row lacks it. */
  private static final class AbsentFields extends JacksonAnnotationIntrospector {
    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
      if (!(member instanceof AnnotatedParameter parameter)
          || !parameter.getDeclaringClass().isRecord()) {
        return JsonSetter.Value.empty();
      }
      RecordComponent field =
          parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
      if (field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        return JsonSetter.Value.empty();
      }
      Class<?> type = field.getType();
      boolean canBeEmpty =
          type.isPrimitive() || type == List.class || type == Set.class || type == Map.class;
      // New fields go at the end, so every row has the first. This keeps {} from being valid.
      boolean essential = parameter.getIndex() == 0 || field.isAnnotationPresent(Essential.class);
      return JsonSetter.Value.construct(
          canBeEmpty && !essential ? Nulls.AS_EMPTY : Nulls.FAIL, Nulls.FAIL);
    }
  }

  private StoredJson() {}

  static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns empty if the row holds an enum constant that only a later release knows. */
  static <T> Optional<T> read(String partition, StateStore.Row row, Class<T> type) {
    try {
      return Optional.of(
          Optional.ofNullable(MAPPER.readValue(Packed.unpack(row.value()), type))
              .orElseThrow(() -> new IOException("The row is null")));
    } catch (IOException e) {
      if (e instanceof InvalidFormatException unknown
          && unknown.getTargetType().isEnum()
          && unknown.getValue() instanceof String name
          && name.matches("[A-Z][A-Z0-9_]*")) {
        return Optional.empty();
      }
      throw StorageException.refused(
          "The stored row '%s' in '%s' is damaged. Restore it from a backup, or delete it.%s"
              .formatted(row.key(), partition, Partition.costOfDeleting(partition)),
          e);
    }
  }
}
