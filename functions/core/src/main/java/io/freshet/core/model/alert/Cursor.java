package io.freshet.core.model.alert;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;

/** A position in the feed, which lies after a number of entries of one batch. */
public record Cursor(long batch, int entries) implements Comparable<Cursor> {
  public static final Cursor START = new Cursor(0, 0);

  public static Cursor parse(String text) {
    if (!text.matches("\\d{1,15}-\\d{1,6}")) {
      throw new FreshetException(
          "cursor is " + Words.quote(text) + ". Send one that an earlier answer gave, or latest.");
    }
    String[] parts = text.split("-", 2);
    return new Cursor(Long.parseLong(parts[0]), Integer.parseInt(parts[1]));
  }

  @Override
  public int compareTo(Cursor other) {
    return batch != other.batch
        ? Long.compare(batch, other.batch)
        : Integer.compare(entries, other.entries);
  }

  @Override
  public String toString() {
    return batch + "-" + entries;
  }
}
