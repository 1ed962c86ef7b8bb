package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Steps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.Steps;
import io.freshet.core.rules.StoredGate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileEvidenceTest {
  private final Given given = new Given();

  private SourceDay judge(Stream<String> files) {
    given.gate("morning").sources("a");
    GateConfig gate = given.config().gates().get(0);
    List<DroppedFile> found =
        files
            .map(text -> text.strip().split(" "))
            .map(
                words ->
                    new DroppedFile(
                        words[0],
                        null,
                        at(words[1]),
                        words[0].equals("empty"),
                        words[0].equals("growing") ? at(words[1]) : null,
                        words[0].equals("gone")))
            .toList();
    return FileEvidence.of(
        gate,
        new FileConfig("fx", gate.marker().lake(), "Files/*"),
        false,
        found,
        gate.calendar().window(StoredGate.TUESDAY),
        at("06:00"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a 01:00, b 02:00       | 01:00 | 2 |
          a 01:00, empty 02:00   | 01:00 | 2 |
          gone 01:00, b 02:00    | 02:00 | 2 |
          a 01:00, growing 02:00 |       | 0 | growing may still be being written.
          empty 01:00            |       | 0 | empty is there, and is empty.
          gone 01:00             |       | 0 | gone came, and has been removed.
          a 06:01                |       | 0 | No file matches sales:Files/* in this window.
          """)
  void theFirstWholeFileLandsAndEveryFileBreaksTheQuiet(
      String files, String landedAt, int changes, String why) {
    SourceDay source = judge(Stream.of(files.split(",")));

    assertThat(source.landedAt()).isEqualTo(Steps.atOrNull(landedAt));
    assertThat(source.landing().dataCommits()).hasSize(changes);
    assertThat(source.landedAt() == null ? source.whyAwaited() : null).isEqualTo(why);
  }

  @ParameterizedTest
  @CsvSource({"49, 01:11, true", "48, 01:11, false", "49, 01:10, false"})
  void aStreamOfFilesIsNotHeldByItsNewest(int whole, String newest, boolean lands) {
    assertThat(
            judge(
                        Stream.concat(
                            Stream.generate(() -> "a 01:00").limit(whole),
                            Stream.of("growing " + newest)))
                    .landedAt()
                != null)
        .isEqualTo(lands);
  }
}
