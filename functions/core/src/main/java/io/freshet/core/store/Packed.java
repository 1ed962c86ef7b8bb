package io.freshet.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.port.StateStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Compresses a value that is too long for a row, such as the day of a gate with thousands of
 * sources.
 */
final class Packed {
  /** No JSON starts like this. */
  private static final String MARK = "gzip:";

  private Packed() {}

  static String pack(String json) {
    if (json.length() <= StateStore.MAX_VALUE_LENGTH) {
      return json;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(json.getBytes(UTF_8));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    return MARK + Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  static String unpack(String value) throws IOException {
    if (!value.startsWith(MARK)) {
      return value;
    }
    try (InputStream in =
        new GZIPInputStream(
            Base64.getDecoder()
                .wrap(new ByteArrayInputStream(value.substring(MARK.length()).getBytes(UTF_8))))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
