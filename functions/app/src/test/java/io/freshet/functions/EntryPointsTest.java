package io.freshet.functions;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.azure.functions.annotation.FunctionName;
import io.freshet.testkit.Shared;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deployments and scripts name these, so they never move. */
class EntryPointsTest {
  @ParameterizedTest
  @CsvSource({
    "Api, ApiFunction",
    "SendNotifications, SendNotificationsFunction",
    "SnapshotFreshness, SnapshotFreshnessFunction",
    "TrackCommits, TrackCommitsFunction",
    "TrackCommitsFromEventGrid, TrackCommitsFunction",
    "TrackCommitsFromEventHubs, TrackCommitsFunction",
    "WriteMarkers, WriteMarkersFunction"
  })
  void eachReleasedFunctionIsInItsClass(String function, String type)
      throws ClassNotFoundException {
    assertThat(
            Stream.of(Class.forName("io.freshet.functions." + type).getMethods())
                .flatMap(method -> Stream.ofNullable(method.getAnnotation(FunctionName.class)))
                .map(FunctionName::value))
        .contains(function);
  }

  @Test
  void theCommandLineKeepsItsMainClass() {
    assertThat(Shared.ROOT.resolve("functions/cli/pom.xml"))
        .content()
        .contains("<mainClass>io.freshet.cli.Main</mainClass>");
  }
}
