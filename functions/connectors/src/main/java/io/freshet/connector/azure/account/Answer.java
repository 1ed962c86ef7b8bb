package io.freshet.connector.azure.account;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import com.azure.data.tables.implementation.TableUtils;
import com.azure.data.tables.models.TableServiceException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A service's error, reduced to the parts that are safe to store.
 *
 * @param code the service's name for the error, or empty if it gave none
 */
public record Answer(int status, String code) {
  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");

  /** Whether the failure is a service's answer with one of these codes. */
  public static boolean is(Throwable failure, String... codes) {
    return of(failure).filter(answer -> List.of(codes).contains(answer.code())).isPresent();
  }

  /** The call's result, or empty if the service answered with one of these codes. */
  public static <T> Optional<T> unless(Supplier<T> call, String... codes) {
    try {
      return Optional.of(call.get());
    } catch (RuntimeException e) {
      if (is(e, codes)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The answer behind a failure. Empty if none came. */
  public static Optional<Answer> of(@Nullable Throwable failure) {
    if (failure == null) {
      return Optional.empty();
    }

    // The SDK does not map the error of a listing's page, whose code may be only in its body.
    Throwable mapped = TableUtils.mapThrowableToTableServiceException(failure);
    if (mapped instanceof TableServiceException table && table.getValue() != null) {
      // A failed transaction has no response of its own: its error is inside an accepted batch.
      int status = table.getResponse() == null ? 202 : table.getResponse().getStatusCode();
      return Optional.of(
          new Answer(status, plain(Objects.toString(table.getValue().getErrorCode(), ""))));
    }
    if (failure instanceof HttpResponseException http && http.getResponse() != null) {
      HttpResponse response = http.getResponse();
      return Optional.of(
          new Answer(response.getStatusCode(), plain(response.getHeaderValue(ERROR_CODE))));
    }
    return of(failure.getCause());
  }

  private static String plain(@Nullable String code) {
    return code != null && code.matches("[A-Za-z][A-Za-z0-9]{0,79}") ? code : "";
  }

  @Override
  public String toString() {
    return code.isEmpty() ? "HTTP " + status : code;
  }
}
