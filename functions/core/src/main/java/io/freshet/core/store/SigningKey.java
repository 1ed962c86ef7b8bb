package io.freshet.core.store;

import io.freshet.core.port.StateStore;
import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * A random key that every instance shares. It is not an API key, so rotating those breaks no link.
 */
public final class SigningKey {
  private record Key(String hex) {}

  private SigningKey() {}

  public static byte[] of(StateStore store) {
    return HexFormat.of()
        .parseHex(
            Partition.META
                .open(store, Key.class)
                .update(Partition.Meta.SIGNING_KEY, stored -> stored.orElseGet(SigningKey::random))
                .hex());
  }

  private static Key random() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return new Key(HexFormat.of().formatHex(bytes));
  }
}
