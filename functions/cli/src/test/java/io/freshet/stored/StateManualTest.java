package io.freshet.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.store.Partition;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateManualTest {
  @Test
  void theManualListsEveryPartitionOnce() throws IOException {
    String manual = Files.readString(Shared.ROOT.resolve("docs/state.md"));
    Stream<String> listed =
        manual
            .substring(manual.indexOf("| Partition |"))
            .lines()
            .takeWhile(line -> line.startsWith("|"))
            .flatMap(line -> Pattern.compile("`(.*?)`").matcher(line.split("\\|", -1)[1]).results())
            .map(name -> name.group(1).replaceFirst(":.*", ":"));

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Partition.values()).map(Partition::storedName).toList());
  }
}
