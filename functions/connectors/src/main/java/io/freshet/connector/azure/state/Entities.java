package io.freshet.connector.azure.state;

import static java.util.Objects.requireNonNull;

import com.azure.data.tables.models.TableEntity;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StateStore.Row;

/**
 * How a row is laid out as an entity. Its value is in {@code Value}, continued in {@code Value1},
 * {@code Value2} and so on. A key that had to be shortened is kept whole in {@code Key}, likewise.
 */
final class Entities {
  private static final String VALUE = "Value";
  private static final String KEY = "Key";
  private static final String TAG = "odata.etag";

  /** A property holds 64 KiB of UTF-16. */
  private static final int PIECE_LENGTH = 32_000;

  private static final String NO_SUCH_TAG = "W/\"datetime'2000-01-01T00%3A00%3A00.0000000Z'\"";

  private Entities() {}

  /** An entity that only names a row. */
  static TableEntity at(String partition, String key) {
    return new TableEntity(Keys.encode(partition), Keys.encode(key));
  }

  static TableEntity of(String partition, String key, String value) {
    if (value.length() > StateStore.MAX_VALUE_LENGTH) {
      throw StorageException.refused(
          "Cannot store a row in '%s': it has %s characters, and the limit is %s."
              .formatted(partition, value.length(), StateStore.MAX_VALUE_LENGTH),
          null);
    }
    TableEntity entity = at(partition, key);
    split(entity, VALUE, value);
    if (Keys.isShortened(entity.getRowKey())) {
      split(entity, KEY, key);
    }
    return entity;
  }

  /** Sets the tag that a write requires. A tag that is not the service's must match no row. */
  static TableEntity expecting(TableEntity entity, String tag) {
    return entity.addProperty(TAG, tag.startsWith("W/\"") ? tag : NO_SUCH_TAG);
  }

  static Row toRow(TableEntity entity) {
    String rowKey = entity.getRowKey();
    String key = Keys.isShortened(rowKey) ? join(entity, KEY) : Keys.decode(rowKey);
    return new Row(key, join(entity, VALUE), requireNonNull(entity.getETag()));
  }

  private static void split(TableEntity entity, String name, String text) {
    int start = 0;
    int piece = 0;
    do {
      int end = Math.min(start + PIECE_LENGTH, text.length());
      // Half of a surrogate pair would not survive the trip as UTF-8.
      if (end < text.length() && Character.isHighSurrogate(text.charAt(end - 1))) {
        end--;
      }
      entity.addProperty(pieceName(name, piece++), text.substring(start, end));
      start = end;
    } while (start < text.length());
  }

  private static String join(TableEntity entity, String name) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; entity.getProperty(pieceName(name, i)) instanceof String piece; i++) {
      text.append(piece);
    }
    return text.toString();
  }

  private static String pieceName(String name, int piece) {
    return piece == 0 ? name : name + piece;
  }
}
