package io.freshet.connector.azure.state;

import io.freshet.core.model.common.Hashes;
import java.util.HexFormat;

/**
 * Writes any text as a partition key or row key. Letters, digits and {@code - . : _} stay, so usual
 * keys keep their order and can be read in Storage Explorer. Every other UTF-16 unit becomes {@code
 * ~} and four hex digits, which leaves nothing to quote in a URL or an OData filter.
 */
final class Keys {
  /** This stands for the empty text, and sorts before every other key. */
  private static final String EMPTY = "!";

  /** This stays under the service's limit of 1 KiB of UTF-16. */
  private static final int MAX_LENGTH = 400;

  private static final int KEPT_BEFORE_HASH = 300;
  private static final String HASH_MARK = "~~";
  private static final HexFormat HEX = HexFormat.of();

  private Keys() {}

  static String encode(String text) {
    if (text.isEmpty()) {
      return EMPTY;
    }
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 128 && (Character.isLetterOrDigit(c) || "-.:_".indexOf(c) >= 0)) {
        key.append(c);
      } else {
        key.append('~').append(HEX.toHexDigits(c));
      }
    }
    return key.length() <= MAX_LENGTH
        ? key.toString()
        : key.substring(0, KEPT_BEFORE_HASH)
            + HASH_MARK
            + HEX.formatHex(Hashes.sha256(key.toString()));
  }

  /** Whether a key was too long to keep whole, so that it cannot be decoded. */
  static boolean isShortened(String key) {
    return key.contains(HASH_MARK);
  }

  static String decode(String key) {
    if (key.equals(EMPTY)) {
      return "";
    }
    StringBuilder text = new StringBuilder();
    int i = 0;
    while (i < key.length()) {
      if (key.charAt(i) == '~') {
        text.append((char) HexFormat.fromHexDigits(key, i + 1, i + 5));
        i += 5;
      } else {
        text.append(key.charAt(i++));
      }
    }
    return text.toString();
  }
}
