package io.freshet.connector.azure.identity;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the references that Azure could not resolve. It leaves their text in the variable, and
 * anyone who knows the app's name can guess that text, so it must never serve as a secret.
 */
public final class SecretReferences {
  private static final Pattern REFERENCE =
      Pattern.compile("(?i)@Microsoft\\.(KeyVault|AppConfiguration)[^)]*\\)?");
  private static final Pattern VAULT =
      Pattern.compile("(?i)(?:VaultName\\s*=\\s*|SecretUri\\s*=\\s*https://)([a-z0-9-]{1,24})");
  private static final Pattern SECRET =
      Pattern.compile("(?i)(?:SecretName\\s*=\\s*|/secrets/)([a-z0-9-]{1,127})");

  private SecretReferences() {}

  /** Why a variable's value cannot be used, with the fix. Empty if it holds no reference. */
  public static Optional<String> problem(String variable, String value) {
    Matcher reference = REFERENCE.matcher(value);
    if (!reference.find()) {
      return Optional.empty();
    }
    if (!reference.group(1).toLowerCase(Locale.ROOT).equals("keyvault")) {
      return Optional.of(
          variable
              + " holds an App Configuration reference that Azure did not resolve. Check that its"
              + " key exists and that the app's identity may read it.");
    }
    Matcher vault = VAULT.matcher(reference.group());
    Matcher secret = SECRET.matcher(reference.group());
    if (!vault.find() || !secret.find()) {
      return Optional.of(
          variable
              + " holds a Key Vault reference that does not name both a vault and a secret. Write"
              + " it as @Microsoft.KeyVault(VaultName=VAULT;SecretName=SECRET).");
    }
    return Optional.of(
        variable
            + " refers to the secret "
            + secret.group(1)
            + " in the Key Vault "
            + vault.group(1)
            + ", and Azure did not resolve it. Check that the secret exists, that the app's"
            + " identity may read it and that the reference is the whole setting. Then have the"
            + " app read its secrets again.");
  }

  /** The value with a space in the place of each reference. */
  public static String without(String value) {
    return REFERENCE.matcher(value).replaceAll(" ");
  }
}
