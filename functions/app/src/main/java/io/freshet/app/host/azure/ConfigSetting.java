package io.freshet.app.host.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The config that {@code FRESHET_CONFIG} gives as a path, a blob URL, or the text itself, plain or
 * in base64.
 *
 * @param name what errors call it
 * @param folder what its folders are relative to
 */
record ConfigSetting(String name, String text, @Nullable Path folder) {
  private static final String NAME = "FRESHET_CONFIG";
  private static final String ENCODED = "base64:";

  Config parse(AppSettings settings) {
    return ConfigReader.unattended(settings.values()).parse(name, text, folder);
  }

  static ConfigSetting load(AppSettings settings, SignIn signIn) {
    String value =
        settings
            .get(NAME)
            .orElseThrow(
                () ->
                    new FreshetException(
                        NAME
                            + " is not set. Set it to the config's path, its blob URL or its"
                            + " text."));

    String line = value.strip();
    if (line.startsWith(ENCODED)) {
      return new ConfigSetting(NAME, decode(line.substring(ENCODED.length())), null);
    }
    if (line.contains("\n") || line.startsWith("{") || line.contains(": ")) {
      return new ConfigSetting(NAME, value, null);
    }
    if (!LakeAddress.isUrl(line)) {
      // The Java worker does not start in the app's own folder.
      Path path =
          Path.of(settings.get("AzureWebJobsScriptRoot").orElse("")).resolve(line).toAbsolutePath();
      return new ConfigSetting(path.toString(), ConfigReader.text(path), path.getParent());
    }
    LakeAddress file = LakeAddress.parse(line);
    LakeAddress container =
        new LakeAddress(file.kind(), file.endpoint(), file.account(), file.container(), "");
    String ownAccount =
        settings
            .get(AppSettings.STORAGE)
            .filter(
                connection ->
                    connection.contains("AccountName=" + file.account() + ";")
                        || (connection.contains("UseDevelopmentStorage")
                            && file.account().equals("devstoreaccount1")))
            .orElse(null);
    try (LakeFiles.Content content =
        Lakes.open(container, ownAccount, signIn)
            .open(file.path(), 0)
            .orElseThrow(
                () ->
                    new FreshetException(
                        "There is no config at "
                            + file
                            + ". Upload it, or correct "
                            + NAME
                            + "."))) {
      return new ConfigSetting(
          file.toString(), ConfigReader.text(file.toString(), content.bytes()), null);
    } catch (IOException e) {
      throw StorageException.unavailable(
          "Reading the config at " + file + " was interrupted. It will be tried again.", e);
    }
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new FreshetException(
          NAME
              + " starts with "
              + ENCODED
              + ", but the rest is not base64 on one line. Encode the config again.",
          e);
    }
  }
}
