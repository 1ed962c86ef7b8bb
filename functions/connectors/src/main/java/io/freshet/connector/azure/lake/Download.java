package io.freshet.connector.azure.lake;

import com.azure.core.http.HttpResponse;
import io.freshet.core.model.common.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/** A response's body. One that stops early is a failure, and never reads as a shorter file. */
final class Download extends InputStream {
  private final HttpResponse response;
  private final InputStream body;
  private final Function<Exception, StorageException> translate;
  private long remaining;

  Download(HttpResponse response, long length, Function<Exception, StorageException> translate) {
    this.response = response;
    // The response's own stream methods would first read the whole body into memory.
    this.body = response.getBodyAsBinaryData().toStream();
    this.remaining = length;
    this.translate = translate;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      int count = body.read(buffer, offset, length);
      if (count < 0 && remaining > 0) {
        throw new EOFException(remaining + " bytes did not arrive");
      }
      remaining -= Math.max(count, 0);
      return count;
    } catch (IOException | RuntimeException e) {
      throw translate.apply(e);
    }
  }

  @Override
  public void close() {
    response.close();
  }
}
