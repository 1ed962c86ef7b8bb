package io.freshet.connector.azure.identity;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.exception.ClientAuthenticationException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Shares one token for each scope. The SDK would keep one for each client, and run the CLI for
 * each.
 */
final class SharedTokens implements TokenCredential {
  private static final Duration RENEW_BEFORE_EXPIRY = Duration.ofMinutes(5);

  /** Spares a pass over hundreds of tables from failing to sign in once for each. */
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

  private record Audience(List<String> scopes, @Nullable String tenantId) {}

  private final Map<Audience, Slot> slots = new ConcurrentHashMap<>();
  private final TokenCredential source;
  private final String failureMessage;
  private final InstantSource clock;

  SharedTokens(TokenCredential source, String failureMessage, InstantSource clock) {
    this.source = source;
    this.failureMessage = failureMessage;
    this.clock = clock;
  }

  @Override
  public Mono<AccessToken> getToken(TokenRequestContext request) {
    return Mono.fromCallable(() -> getTokenSync(request)).subscribeOn(Schedulers.boundedElastic());
  }

  @Override
  public AccessToken getTokenSync(TokenRequestContext request) {
    Audience audience = new Audience(List.copyOf(request.getScopes()), request.getTenantId());
    return slots.computeIfAbsent(audience, unused -> new Slot()).token(request);
  }

  private final class Slot {
    private @Nullable AccessToken token;
    private @Nullable RuntimeException failure;
    private Instant pausedUntil = Instant.MIN;

    synchronized AccessToken token(TokenRequestContext request) {
      // A service sends claims when it no longer accepts the current token.
      if (request.getClaims() != null) {
        token = null;
      }
      Instant now = clock.instant();
      if (!lastsUntil(now.plus(RENEW_BEFORE_EXPIRY)) && !now.isBefore(pausedUntil)) {
        renew(request);
      }
      if (token == null || !lastsUntil(now)) {
        throw new ClientAuthenticationException(failureMessage, null, failure);
      }
      return token;
    }

    private void renew(TokenRequestContext request) {
      try {
        token = source.getTokenSync(request);
        failure = null;
      } catch (RuntimeException e) {
        failure = e;
        pausedUntil = clock.instant().plus(PAUSE_AFTER_FAILURE);
      }
    }

    private boolean lastsUntil(Instant time) {
      return token != null && token.getExpiresAt().toInstant().isAfter(time);
    }
  }
}
