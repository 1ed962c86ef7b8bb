package io.freshet.core.model.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Decodes and compares the text that people save and type. */
public final class Texts {
  private Texts() {}

  /**
   * Reads UTF-8, and what Windows tools write: UTF-16 with a byte order mark, and code page 1252.
   */
  public static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    if (mark == 0xfffe || mark == 0xfeff) {
      return new String(bytes, StandardCharsets.UTF_16);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, Charset.forName("windows-1252"));
    }
  }

  /**
   * Lower case, for comparing. Java takes quadratic time over a dotted I and a capital sigma, so
   * those are mapped first.
   */
  public static String fold(String text) {
    return text.replace('İ', 'i').replace('Σ', 'σ').replace('ς', 'σ').toLowerCase(Locale.ROOT);
  }
}
