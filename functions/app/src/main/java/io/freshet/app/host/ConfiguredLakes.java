package io.freshet.app.host;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.Secret;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Opens each configured lake when it is first read, and no other. */
public final class ConfiguredLakes implements OpenLakes {
  private final Config config;
  private final SignIn signIn;
  private final Map<String, LakeFiles> opened = new ConcurrentHashMap<>();

  public ConfiguredLakes(Config config, SignIn signIn) {
    this.config = config;
    this.signIn = signIn;
  }

  @Override
  public LakeFiles files(String name) {
    return opened.computeIfAbsent(name, this::open);
  }

  private LakeFiles open(String name) {
    LakeConfig lake =
        config
            .lake(name)
            .orElseThrow(
                () ->
                    StorageException.refused(
                        "The lake " + name + " is no longer in the config. Put it back.", null));
    Secret connection = lake.connectionString();
    return Lakes.open(lake.address(), connection == null ? null : connection.reveal(), signIn);
  }
}
