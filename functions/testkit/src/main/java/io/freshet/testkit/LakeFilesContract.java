package io.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Content;
import io.freshet.core.port.LakeFiles.Entry;
import io.freshet.core.port.LakeFiles.Renamed;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link LakeFiles} must do. All writes go below {@code Files}, as OneLake requires. */
public abstract class LakeFilesContract {
  private LakeFiles lake;

  protected LakeFilesContract() {}

  /** A lake that exists and holds no file. */
  protected abstract LakeFiles newLake();

  /** A lake whose folder, container or workspace does not exist. */
  protected abstract LakeFiles missingLake();

  protected boolean canRename() {
    return true;
  }

  @BeforeEach
  void openLake() {
    lake = newLake();
  }

  @Test
  void anAbsentPathIsAnAnswer() {
    assertThat(lake.stat("Files/no/such.json")).isEmpty();
    assertThat(lake.open("Files/no/such.json", 0)).isEmpty();
    assertThat(lake.open("Files/no/such.json", 5)).isEmpty();
    assertThat(lake.isFolder("Files/no")).isFalse();
    assertThat(lake.list("Files/no", "")).isEmpty();
    assertThat(lake.list("Files/no", "such")).isEmpty();
  }

  @Test
  void aFoldersFilesAreDescribedByPrefix() {
    Stream.of("a1", "fx_1.csv", "fx_2.tmp", "fx_3.csv/inside", "g.csv")
        .forEach(name -> write("Files/drop/" + name, "hello"));

    Map<String, FileInfo> found =
        lake.describeAll("Files/drop", "fx_", name -> !name.endsWith(".tmp"));

    assertThat(found).containsOnlyKeys("fx_1.csv");
    assertThat(found.values())
        .extracting(FileInfo::size, FileInfo::modified)
        .containsExactly(
            Tuple.tuple(5L, lake.stat("Files/drop/fx_1.csv").orElseThrow().modified()));
    assertThat(lake.describeAll("Files/no", "", name -> true)).isEmpty();
  }

  @Test
  void aMissingLakeIsUnavailableAndNeverEmpty() {
    LakeFiles missing = missingLake();

    assertUnavailable(() -> missing.stat("Files/a"));
    assertUnavailable(() -> missing.open("Files/a", 0));
    assertUnavailable(() -> missing.isFolder("Files"));
    assertUnavailable(() -> missing.isFolder(""));
    assertUnavailable(() -> missing.list("Files", ""));
    assertUnavailable(() -> missing.list("", "abc"));
    assertUnavailable(() -> missing.createIfAbsent("Files/a", new byte[1]));
    assertUnavailable(() -> missing.delete("Files/a"));
    if (canRename()) {
      assertUnavailable(() -> missing.renameIfAbsent("Files/a", "Files/b"));
    }
  }

  @Test
  void statAndOpenDescribeAFileAlike() throws IOException {
    write("Files/a/b/c.json", "hello");

    FileInfo info = lake.stat("Files/a/b/c.json").orElseThrow();
    assertThat(info.size()).isEqualTo(5);
    assertThat(info.tag()).isNotBlank();
    try (Content content = lake.open("Files/a/b/c.json", 0).orElseThrow()) {
      assertThat(content.info()).isEqualTo(info);
      assertThat(content.bytes()).hasContent("hello");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 5, 9})
  void aReadFromAnOffsetStillDescribesTheWholeFile(int offset) throws IOException {
    write("Files/a", "hello");

    try (Content content = lake.open("Files/a", offset).orElseThrow()) {
      assertThat(content.info()).isEqualTo(lake.stat("Files/a").orElseThrow());
      assertThat(content.bytes()).hasContent("hello".substring(Math.min(offset, 5)));
    }
  }

  @Test
  void anEmptyFileIsAFile() throws IOException {
    write("Files/a/empty", "");

    assertThat(lake.stat("Files/a/empty").orElseThrow().size()).isZero();
    assertThat(read("Files/a/empty")).isEmpty();
    assertThat(lake.list("Files/a", "")).containsExactly(new Entry("empty", false));
  }

  @Test
  void aLargeFileArrivesIntact() throws IOException {
    byte[] bytes = new byte[5 * 1024 * 1024 + 3];
    new Random(1).nextBytes(bytes);
    lake.createIfAbsent("Files/large", bytes);

    try (Content content = lake.open("Files/large", 7).orElseThrow()) {
      assertThat(content.bytes().read()).isEqualTo(Byte.toUnsignedInt(bytes[7]));
      assertThat(
              Arrays.mismatch(
                  content.bytes().readAllBytes(), Arrays.copyOfRange(bytes, 8, bytes.length)))
          .isEqualTo(-1);
    }
  }

  @Test
  void aReplacedFileHasAnotherTag() {
    write("Files/a", "one");
    String before = lake.stat("Files/a").orElseThrow().tag();
    lake.delete("Files/a");
    write("Files/a", "three");

    assertThat(lake.stat("Files/a").orElseThrow().tag()).isNotEqualTo(before);
  }

  @Test
  void aFolderIsNotAFileNorAFileAFolder() {
    write("Files/folder/file", "x");

    assertThat(lake.isFolder("")).isTrue();
    assertThat(lake.isFolder("Files/folder")).isTrue();
    assertThat(lake.isFolder("Files/fold")).isFalse();
    assertThat(lake.stat("")).isEmpty();
    assertThat(lake.stat("Files/folder")).isEmpty();
    assertThat(lake.open("Files/folder", 0)).isEmpty();
    assertThat(lake.open("Files/folder", 1)).isEmpty();
    assertThat(lake.isFolder("Files/folder/file")).isFalse();
    assertThat(lake.list("Files/folder/file", "")).isEmpty();
    assertThat(lake.stat("Files/folder/file/below")).isEmpty();
    assertThat(lake.list("Files/folder/file/below", "")).isEmpty();
  }

  @Test
  void listsDirectChildrenInNameOrder() {
    for (String path : List.of("b", "a/deep/x", "a/y", "a-b", "a.b", "Z", "_c/x")) {
      write("Files/t/" + path, "x");
    }
    write("Files/t2/other", "x");

    assertThat(lake.list("Files/t", ""))
        .containsExactly(
            new Entry("Z", false),
            new Entry("_c", true),
            new Entry("a", true),
            new Entry("a-b", false),
            new Entry("a.b", false),
            new Entry("b", false));
    assertThat(lake.list("Files/t", "a-b"))
        .extracting(Entry::name)
        .containsExactly("a-b", "a.b", "b");
    assertThat(lake.list("Files/t", "_c")).first().isEqualTo(new Entry("_c", true));
    assertThat(lake.list("", "")).contains(new Entry("Files", true));
  }

  @Test
  void listsFromANameWithThatNameIncluded() {
    List<String> names = IntStream.range(0, 13).mapToObj(LakeFilesContract::commit).toList();
    names.forEach(name -> write("Files/log/" + name, "x"));

    assertThat(lake.list("Files/log", commit(9)))
        .extracting(Entry::name)
        .isEqualTo(names.subList(9, 13));
    assertThat(lake.list("Files/log", commit(11).substring(0, 20)))
        .extracting(Entry::name)
        .isEqualTo(names.subList(11, 13));
    assertThat(lake.list("Files/log", commit(13))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1-20 3", "it's", "a%20b", "a b", "a+b", "q#1", "売上", "100%", "a&b=c"})
  void anOddNameMeansItself(String name) throws IOException {
    String folder = "Files/" + name;
    write(folder + "/" + name, name);

    assertThat(read(folder + "/" + name)).isEqualTo(name);
    assertThat(lake.stat(folder + "/" + name)).isPresent();
    assertThat(lake.isFolder(folder)).isTrue();
    assertThat(lake.list("Files", "")).containsExactly(new Entry(name, true));
    assertThat(lake.list(folder, name)).containsExactly(new Entry(name, false));
    String last = folder + "/" + name;
    if (canRename()) {
      last = folder + "/to " + name + "/" + name;
      assertThat(lake.renameIfAbsent(folder + "/" + name, last)).isEqualTo(Renamed.DONE);
      assertThat(read(last)).isEqualTo(name);
    }
    lake.delete(last);
    assertThat(lake.stat(last)).isEmpty();
  }

  @Test
  void namesThatEncodeAlikeStayApart() throws IOException {
    List<String> names = List.of("a b", "a%20b", "a+b");
    names.forEach(name -> write("Files/" + name, name));

    assertThat(lake.list("Files", "")).extracting(Entry::name).isEqualTo(names);
    for (String name : names) {
      assertThat(read("Files/" + name)).isEqualTo(name);
    }
  }

  @Test
  void aPathCannotLeaveTheLake() {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> lake.stat("Files/../../other"))
        .matches(StorageException::isRefusal)
        .withMessageContaining("outside the lake");
  }

  @Test
  void createNeverReplaces() throws IOException {
    write("Files/a", "first");

    assertThat(lake.createIfAbsent("Files/a", "second".getBytes(UTF_8))).isFalse();
    assertThat(lake.createIfAbsent("Files/a", "first".getBytes(UTF_8))).isFalse();
    assertThat(read("Files/a")).isEqualTo("first");
  }

  @Test
  void oneOfManyCreatorsWins() throws IOException {
    List<Boolean> won =
        Races.run(6, i -> lake.createIfAbsent("Files/new/a", ("by " + i).getBytes(UTF_8)));

    assertThat(won).containsOnlyOnce(true);
    assertThat(read("Files/new/a")).isEqualTo("by " + won.indexOf(true));
  }

  @Test
  void deletingTwiceIsHarmless() {
    write("Files/a", "x");
    lake.delete("Files/a");
    lake.delete("Files/a");

    assertThat(lake.stat("Files/a")).isEmpty();
  }

  @Test
  void renameMakesTheTargetsFolders() throws IOException {
    assumeTrue(canRename());
    write("Files/staged/a", "marker");

    assertThat(lake.renameIfAbsent("Files/staged/a", "Files/ready/x/a")).isEqualTo(Renamed.DONE);
    assertThat(read("Files/ready/x/a")).isEqualTo("marker");
    assertThat(lake.stat("Files/staged/a")).isEmpty();
  }

  @Test
  void renameNeverReplaces() throws IOException {
    assumeTrue(canRename());
    write("Files/a", "new");
    write("Files/b", "old");

    assertThat(lake.renameIfAbsent("Files/a", "Files/b")).isEqualTo(Renamed.TARGET_EXISTS);
    assertThat(read("Files/a")).isEqualTo("new");
    assertThat(read("Files/b")).isEqualTo("old");
  }

  @Test
  void renameSaysWhenItsSourceIsGone() {
    assumeTrue(canRename());

    assertThat(lake.renameIfAbsent("Files/a", "Files/ready/b")).isEqualTo(Renamed.SOURCE_GONE);
    assertThat(lake.stat("Files/ready/b")).isEmpty();
  }

  @Test
  void oneOfManyRenamesOfAFileWins() throws IOException {
    assumeTrue(canRename());
    write("Files/a", "marker");

    assertThat(Races.run(6, i -> lake.renameIfAbsent("Files/a", "Files/ready/a")))
        .containsOnlyOnce(Renamed.DONE);
    assertThat(read("Files/ready/a")).isEqualTo("marker");
  }

  @Test
  void oneOfManyRenamesToANameWins() throws IOException {
    assumeTrue(canRename());
    for (int round = 0; round < 10; round++) {
      String folder = "Files/" + round + "/";
      IntStream.range(0, 6).forEach(i -> write(folder + i, "by " + i));

      List<Renamed> results = Races.run(6, i -> lake.renameIfAbsent(folder + i, folder + "ready"));

      assertThat(results).containsOnlyOnce(Renamed.DONE).doesNotContain(Renamed.SOURCE_GONE);
      assertThat(read(folder + "ready")).isEqualTo("by " + results.indexOf(Renamed.DONE));
    }
  }

  private void write(String path, String text) {
    assertThat(lake.createIfAbsent(path, text.getBytes(UTF_8))).as("created %s", path).isTrue();
  }

  private String read(String path) throws IOException {
    try (Content content = lake.open(path, 0).orElseThrow()) {
      return new String(content.bytes().readAllBytes(), UTF_8);
    }
  }

  private static String commit(int version) {
    return String.format(Locale.ROOT, "%020d.json", version);
  }

  private static void assertUnavailable(ThrowingCallable call) {
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(call)
        .matches(e -> !e.isRefusal(), "is not a refusal");
  }
}
