package io.freshet.connector.azure.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.exception.ClientAuthenticationException;
import io.freshet.testkit.Races;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class SharedTokensTest {
  private Instant now = Instant.parse("2026-03-02T06:00:00Z");
  private int calls;
  private boolean broken;
  private final SharedTokens tokens = new SharedTokens(this::issue, "Run az login.", () -> now);

  @Test
  void manyClientsShareOneTokenForEachScope() {
    assertThat(Races.run(6, i -> token("storage"))).containsOnly("token 1");
    assertThat(tokens.getToken(request("storage")).block().getToken()).isEqualTo("token 1");
    assertThat(token("fabric")).isEqualTo("token 2");
  }

  @Test
  void renewsShortlyBeforeExpiry() {
    token("storage");

    now = now.plus(Duration.ofMinutes(54));
    assertThat(token("storage")).isEqualTo("token 1");
    now = now.plus(Duration.ofMinutes(2));
    assertThat(token("storage")).isEqualTo("token 2");
  }

  @Test
  void aChallengeReplacesTheToken() {
    token("storage");

    assertThat(tokens.getTokenSync(request("storage").setClaims("{}")).getToken())
        .isEqualTo("token 2");
    assertThat(token("storage")).isEqualTo("token 2");
  }

  @Test
  void aFailedRenewalKeepsATokenUntilItExpires() {
    token("storage");
    broken = true;

    now = now.plus(Duration.ofMinutes(58));
    assertThat(token("storage")).isEqualTo("token 1");
    now = now.plus(Duration.ofMinutes(2));
    assertFails();
  }

  @Test
  void aFailureIsNotTriedAgainAtOnce() {
    broken = true;
    assertFails();
    assertFails();
    assertThat(calls).isEqualTo(1);

    broken = false;
    now = now.plusSeconds(30);
    assertThat(token("storage")).isEqualTo("token 2");
  }

  private void assertFails() {
    assertThatExceptionOfType(ClientAuthenticationException.class)
        .isThrownBy(() -> token("storage"))
        .withMessage("Run az login.")
        .withCauseInstanceOf(IllegalStateException.class);
  }

  private Mono<AccessToken> issue(TokenRequestContext request) {
    calls++;
    return broken
        ? Mono.error(new IllegalStateException("Trace ID " + calls))
        : Mono.just(
            new AccessToken("token " + calls, now.plusSeconds(3600).atOffset(ZoneOffset.UTC)));
  }

  private String token(String scope) {
    return tokens.getTokenSync(request(scope)).getToken();
  }

  private static TokenRequestContext request(String scope) {
    return new TokenRequestContext().addScopes(scope);
  }
}
