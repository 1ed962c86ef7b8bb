package io.freshet.connector.azure.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.testkit.LakeFilesContract;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderFilesTest extends LakeFilesContract {
  @TempDir Path folder;

  @Override
  protected LakeFiles newLake() {
    return Lakes.open(LakeAddress.folder(folder.toString()), null, SignIn.of(Map.of()));
  }

  @Override
  protected LakeFiles missingLake() {
    return new FolderFiles(folder.resolve("unmounted"));
  }

  @Test
  void worksWithoutTheAzureSdk() throws Exception {
    URL[] ours = {location(Lakes.class), location(LakeFiles.class), location(Probe.class)};
    try (URLClassLoader bare = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
      Class<?> probe = bare.loadClass(Probe.class.getName());
      @SuppressWarnings("unchecked")
      Function<String, Boolean> isFolder =
          (Function<String, Boolean>) probe.getConstructor().newInstance();

      assertThat(isFolder.apply(folder.toString())).isTrue();
    }
  }

  private static URL location(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  /** Loaded where no Azure class can be found. */
  public static final class Probe implements Function<String, Boolean> {
    @Override
    public Boolean apply(String path) {
      return Lakes.open(LakeAddress.folder(path), null, SignIn.of(Map.of())).isFolder("");
    }
  }
}
