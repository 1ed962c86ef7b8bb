package io.freshet.connector.azure.account;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.util.Context;
import io.freshet.core.model.common.StorageException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Translates the SDK's exceptions into ours. A service's own text is dropped, even as a cause,
 * because it holds request ids and can quote a signed request.
 */
public final class Failures {
  private final String readFix;
  private final String writeFix;

  /** Takes what an identity must be granted to read and to write, as in "the ... role on ...". */
  public Failures(Access access, String readGrant, String writeGrant) {
    this.readFix = fix(access, readGrant, "reading and listing");
    this.writeFix = fix(access, writeGrant, "writing");
  }

  private static String fix(Access access, String grant, String use) {
    return access.byIdentity()
        ? "Give Freshet's identity " + grant + ", and check that no firewall keeps it out."
        : "Check that the connection string's key or SAS is current and allows "
            + use
            + ", and that no firewall keeps Freshet out. An identity in its place needs "
            + grant
            + ".";
  }

  /** Runs a call that changes nothing. The action completes "Cannot ...". */
  public <T> T reading(String action, Supplier<T> call) {
    try {
      return call.get();
    } catch (RuntimeException e) {
      throw ofRead(action, e);
    }
  }

  /** Runs a write, which must hand the context to the SDK. */
  public <T> T writing(String action, Function<Context, T> call) {
    return writing(action, new Tries(), call);
  }

  /** Runs a write for a caller that needs to know whether it was repeated. */
  public <T> T writing(String action, Tries tries, Function<Context, T> call) {
    try {
      return call.apply(tries.context());
    } catch (RuntimeException e) {
      StorageException failure = translate(action, writeFix, e);
      // A refusal promises that nothing was written, but an earlier try may have taken effect.
      throw failure.isRefusal() && tries.repeated()
          ? StorageException.unavailable(failure.getMessage(), failure.getCause())
          : failure;
    }
  }

  public StorageException ofRead(String action, Exception e) {
    return translate(action, readFix, e);
  }

  private static StorageException translate(String action, String accessFix, Exception e) {
    if (e instanceof StorageException ours) {
      return ours;
    }
    String what = "Cannot " + action + ": ";
    Optional<ClientAuthenticationException> signIn = find(e, ClientAuthenticationException.class);
    if (signIn.isPresent() && signIn.get().getResponse() == null) {
      return has(e, IOException.class)
          ? StorageException.unavailable(
              what + "the sign-in service did not answer. Check the network.", e)
          : StorageException.refused(what + "there is no token. " + signIn.get().getMessage(), e);
    }
    return Answer.of(e)
        .map(answer -> answered(what, answer, accessFix))
        .orElseGet(() -> StorageException.unavailable(what + unanswered(e), e));
  }

  private static StorageException answered(String what, Answer answer, String accessFix) {
    Optional<String> outage = outage(answer);
    if (outage.isPresent()) {
      return StorageException.unavailable(what + outage.get(), null);
    }
    if (answer.status() == 401 || answer.status() == 403) {
      return StorageException.refused(
          what + "access was denied (" + answer + "). " + accessFix, null);
    }
    String fix =
        switch (answer.code()) {
          case "PathConflict" -> "A file stands where a folder must be. Move it away.";
          case "OperationNotAllowedOnThePath" ->
              "On OneLake, use a path below the item's Files folder.";
          case "EndpointUnsupportedAccountFeatures" ->
              "This account needs its blob address, not the dfs one.";
          case "RequestBodyTooLarge", "MessageTooLarge", "EntityTooLarge" ->
              "It is larger than the service takes.";
          default -> "Check the name, and look the code up in Azure Storage's list of errors.";
        };
    return StorageException.refused(what + "the service refused (" + answer + "). " + fix, null);
  }

  /** The cause and the fix, if the answer is about the whole service and not about this call. */
  private static Optional<String> outage(Answer answer) {
    String code = answer.code();
    String said = " (" + answer + "). ";
    int status = answer.status();
    if (code.contains("Capacity")) {
      return Optional.of(
          "the Fabric capacity is paused or overloaded" + said + "Resume it or scale it up.");
    }
    if (code.matches("(Container|Filesystem)NotFound")) {
      return Optional.of("the container or workspace does not exist" + said + "Check the address.");
    }
    if (code.matches("(Workspace|Artifact|Item)NotFound|FriendlyNameSupportDisabled")) {
      return Optional.of(
          "OneLake found no such workspace or item"
              + said
              + "Check both names, or use their GUIDs.");
    }
    if (code.endsWith("BeingDeleted")) {
      return Optional.of("it is being deleted" + said + "Try again in a minute.");
    }
    if (status == 404) {
      return Optional.of("something on the way to it does not exist" + said + "Check the address.");
    }
    if (status / 100 == 3) {
      return Optional.of(
          "the service redirected the call"
              + said
              + "Redirects are not followed: use the final address.");
    }
    if (status / 100 != 4 || Transport.isPassing(status)) {
      return Optional.of("the service is busy or failing" + said + "Try again later.");
    }
    return Optional.empty();
  }

  private static String unanswered(Exception e) {
    if (has(e, UnknownHostException.class) || has(e, UnresolvedAddressException.class)) {
      return "its host was not found. Check the account's name, and DNS.";
    }
    if (has(e, ConnectException.class) || has(e, HttpConnectTimeoutException.class)) {
      return "no connection could be made. Check the address, the network, and that it is running.";
    }
    if (has(e, SSLException.class)) {
      return "the TLS connection failed. Check that Java trusts the host, or the proxy before it.";
    }
    if (has(e, HttpTimeoutException.class) || has(e, TimeoutException.class)) {
      return "the service did not answer in time. Try again later.";
    }
    return has(e, IOException.class)
        ? "the connection broke. Try again later."
        : "the call gave no usable answer. Check that the address is a storage service.";
  }

  private static boolean has(Throwable failure, Class<? extends Throwable> type) {
    return find(failure, type).isPresent();
  }

  private static <T> Optional<T> find(@Nullable Throwable failure, Class<T> type) {
    if (failure == null) {
      return Optional.empty();
    }
    return type.isInstance(failure)
        ? Optional.of(type.cast(failure))
        : find(failure.getCause(), type);
  }
}
