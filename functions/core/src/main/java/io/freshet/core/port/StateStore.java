package io.freshet.core.port;

import io.freshet.core.model.common.StorageException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows of text under a partition and a key, with optimistic updates. Implementations are safe for
 * many threads and many processes, and throw {@link io.freshet.core.model.common.StorageException}.
 *
 * <p>Partitions and keys are any text of any length, the empty text too, and letter case matters.
 * Order and ranges are defined for keys of up to 200 characters from {@code 0-9 A-Z a-z - . :},
 * which sort by character code. Other keys have an order that depends on the store. In it, a
 * listing can go on from any key, and keys that start alike are next to each other.
 */
public interface StateStore {
  /** The longest value, in characters. A longer one is refused. */
  int MAX_VALUE_LENGTH = 450_000;

  /** A stored value. Its tag changes with every write, and is never used again for that key. */
  record Row(String key, String value, String tag) {}

  /**
   * Which keys to list.
   *
   * @param from the first key, included
   * @param until the end, not included, or null for no end
   * @param known keys whose rows the caller has. A store may leave them out, if that saves it work.
   */
  record Range(String from, @Nullable String until, int limit, Set<String> known) {
    public static final Range ALL = new Range("", null, Integer.MAX_VALUE);

    public Range(String from, @Nullable String until, int limit) {
      this(from, until, limit, Set.of());
    }
  }

  /** Refuses a value that is too long. Every store has the same limit, so that state can move. */
  static void requireFits(String key, String value) {
    if (value.length() > MAX_VALUE_LENGTH) {
      throw StorageException.refused(
          "The stored row '"
              + key
              + "' would be over the limit of "
              + MAX_VALUE_LENGTH
              + " characters.",
          null);
    }
  }

  Optional<Row> get(String partition, String key);

  /** Lists rows in key order. Fewer than the limit means that there are no more. */
  List<Row> list(String partition, Range range);

  /**
   * Writes a row only if it still has the given tag or, for a null tag, only if it is absent.
   *
   * @return the new tag, or empty if the condition did not hold
   */
  Optional<String> putIf(String partition, String key, String value, @Nullable String tag);

  /** Writes any number of rows without a condition. Not atomic: a failure may leave some. */
  void putAll(String partition, Map<String, String> values);

  /**
   * Deletes a row only if it still has the given tag.
   *
   * @return false if the row exists with another tag
   */
  boolean deleteIf(String partition, String key, String tag);

  /** Deletes any number of rows, skipping absent ones. Not atomic. */
  void deleteAll(String partition, Collection<String> keys);
}
