package io.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StateStore.Range;
import io.freshet.core.port.StateStore.Row;
import io.freshet.core.store.StateFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link StateStore} must do. */
public abstract class StateStoreContract {
  private static final List<String> ODD_KEYS =
      List.of(
          "",
          " ",
          "!",
          "a",
          "A",
          "a ",
          "a/b",
          "a\\b",
          "a#b",
          "a?b",
          "a%2Fb",
          "100%",
          "a_b",
          "a+b",
          "it's",
          "''",
          "\"",
          "x' or RowKey ne '",
          "~",
          "~0020",
          "~~",
          "tab\tline\n",
          "\u007f\u0085",
          "売上",
          "😀",
          "commits:sales.dbo.orders",
          "k".repeat(2_000) + "1",
          "k".repeat(2_000) + "2",
          "売".repeat(300));

  private StateStore store;

  protected StateStoreContract() {}

  /** A store that holds no row. */
  protected abstract StateStore newStore();

  @BeforeEach
  void openStore() {
    store = newStore();
  }

  @Test
  void aNewStoreIsEmpty() {
    assertThat(store.get("p", "k")).isEmpty();
    assertThat(store.list("p", Range.ALL)).isEmpty();
    store.deleteAll("p", List.of("a", "b"));
    store.deleteAll("p", List.of());
    store.putAll("p", Map.of());
    assertThat(store.list("p", Range.ALL)).isEmpty();
  }

  @Test
  void aWriteReturnsTheTagThatReadsShow() {
    Row row = new Row("k", "v", insert("k", "v"));

    assertThat(store.get("p", "k")).contains(row);
    assertThat(store.list("p", Range.ALL)).containsExactly(row);
    assertThat(store.get("other", "k")).isEmpty();
  }

  @Test
  void anInsertNeverReplaces() {
    insert("k", "first");

    assertThat(store.putIf("p", "k", "second", null)).isEmpty();
    assertThat(value("k")).isEqualTo("first");
  }

  @Test
  void anUpdateNeedsTheCurrentTag() {
    String first = insert("k", "1");
    String second = store.putIf("p", "k", "2", first).orElseThrow();

    assertThat(store.putIf("p", "k", "3", first)).isEmpty();
    assertThat(store.putIf("p", "k", "3", "*")).isEmpty();
    assertThat(store.get("p", "k")).contains(new Row("k", "2", second));
  }

  @Test
  void anUpdateDoesNotBringARowBack() {
    String tag = insert("k", "v");
    store.deleteAll("p", List.of("k"));

    assertThat(store.putIf("p", "k", "v", tag)).isEmpty();
    assertThat(store.get("p", "k")).isEmpty();
  }

  @Test
  void aTagIsNeverUsedAgain() {
    List<String> tags = new ArrayList<>();
    tags.add(insert("k", "same"));
    tags.add(store.putIf("p", "k", "same", tags.get(0)).orElseThrow());
    store.putAll("p", Map.of("k", "same"));
    tags.add(store.get("p", "k").orElseThrow().tag());
    store.deleteAll("p", List.of("k"));
    tags.add(insert("k", "same"));

    assertThat(tags).doesNotHaveDuplicates();
  }

  @Test
  void aConditionalDeleteNeedsTheCurrentTag() {
    String first = insert("k", "1");
    String second = store.putIf("p", "k", "2", first).orElseThrow();

    assertThat(store.deleteIf("p", "k", first)).isFalse();
    assertThat(value("k")).isEqualTo("2");
    assertThat(store.deleteIf("p", "k", second)).isTrue();
    assertThat(store.get("p", "k")).isEmpty();
    assertThat(store.deleteIf("p", "k", second)).isTrue();
  }

  @Test
  void oneOfManyInsertsWins() {
    List<Boolean> won = Races.run(6, i -> store.putIf("p", "k", "by " + i, null).isPresent());

    assertThat(won).containsOnlyOnce(true);
    assertThat(value("k")).isEqualTo("by " + won.indexOf(true));
  }

  @Test
  void oneOfManyUpdatesWins() {
    String tag = insert("k", "start");

    List<Boolean> won = Races.run(6, i -> store.putIf("p", "k", "by " + i, tag).isPresent());

    assertThat(won).containsOnlyOnce(true);
    assertThat(value("k")).isEqualTo("by " + won.indexOf(true));
  }

  @Test
  void rangesFollowCharacterCodes() {
    List<String> keys = List.of("-", ".", "0", "10", "9", ":", "A", "Z", "a", "a-", "a:1", "z");
    store.putAll("p", rows(keys));
    store.putAll("p2", Map.of("5", "elsewhere"));

    assertThat(keys(Range.ALL)).isEqualTo(keys);
    assertThat(keys(new Range("10", "A", 99))).containsExactly("10", "9", ":");
    assertThat(keys(new Range("B", null, 2))).containsExactly("Z", "a");
    assertThat(keys(new Range("", "0", 99))).containsExactly("-", ".");
    assertThat(keys(new Range("a", "a", 99))).isEmpty();
    assertThat(keys(new Range("", "", 99))).isEmpty();
    assertThat(keys(new Range("", null, 0))).isEmpty();
  }

  @Test
  void theLongestOrderedKeysKeepTheirOrder() {
    List<String> keys = IntStream.range(0, 5).mapToObj(i -> ":".repeat(199) + i).toList();
    store.putAll("p", rows(keys));

    assertThat(keys(new Range(keys.get(1), keys.get(4), 99))).isEqualTo(keys.subList(1, 4));
  }

  @Test
  void anyTextIsAKey() {
    store.putAll("p", rows(ODD_KEYS));

    assertThat(keys(Range.ALL)).containsExactlyInAnyOrderElementsOf(ODD_KEYS);
    for (String key : ODD_KEYS) {
      Row row = store.get("p", key).orElseThrow();
      assertThat(List.of(row.key(), row.value())).containsOnly(key);
      assertThat(store.putIf("p", key, "new", row.tag())).isPresent();
    }
    store.deleteAll("p", ODD_KEYS);
    assertThat(keys(Range.ALL)).isEmpty();
  }

  @Test
  void aListingGoesOnFromAnyKeyAndKeepsKeysThatStartAlikeTogether() {
    store.putAll(
        "p",
        rows(
            Stream.concat(ODD_KEYS.stream(), Stream.of("é.1", "é.é", "é/", "é", "ê"))
                .distinct()
                .toList()));
    List<String> all = keys(Range.ALL);

    for (int i = 0; i < all.size(); i++) {
      assertThat(keys(new Range(all.get(i), null, 2)))
          .isEqualTo(all.subList(i, Math.min(all.size(), i + 2)));
    }
    assertThat(keys(new Range("é.", null, 2))).containsExactlyInAnyOrder("é.1", "é.é");
  }

  @Test
  void anyTextIsAPartition() {
    ODD_KEYS.forEach(name -> assertThat(store.putIf(name, name, name, null)).isPresent());

    for (String name : ODD_KEYS) {
      List<Row> rows = store.list(name, Range.ALL);
      assertThat(rows).extracting(Row::value).containsExactly(name);
      assertThat(store.deleteIf(name, name, rows.get(0).tag())).isTrue();
      assertThat(store.get(name, name)).isEmpty();
    }
  }

  @Test
  void aValueStaysTextWhateverItLooksLike() {
    List<String> values =
        List.of(
            "",
            " x ",
            "007",
            "1.50",
            "true",
            "null",
            "2026-03-02T05:10:11.120Z",
            "{\"a\":\"\\n\"}",
            "a\r\n\r\nb",
            "$& $1 %41");
    Map<String, String> rows = new HashMap<>();
    values.forEach(value -> rows.put("k" + rows.size(), value));
    store.putAll("p", rows);

    assertThat(store.list("p", Range.ALL)).extracting(Row::value).isEqualTo(values);
    rows.forEach((key, value) -> assertThat(value(key)).isEqualTo(value));
  }

  @Test
  void theLongestValueSurvivesAndLeavesNothingBehind() {
    // One letter first, so that an even split would fall inside a surrogate pair.
    String longest = "a" + "😀".repeat(StateStore.MAX_VALUE_LENGTH / 2 - 1) + "z";
    String tag = insert("k", longest);
    assertThat(value("k").equals(longest)).as("read back unchanged").isTrue();

    assertThat(store.putIf("p", "k", "short", tag)).isPresent();
    assertThat(value("k")).isEqualTo("short");
  }

  @Test
  void aLongerValueIsRefused() {
    String tooLong = "x".repeat(StateStore.MAX_VALUE_LENGTH + 1);

    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.putIf("p", "k", tooLong, null))
        .matches(StorageException::isRefusal);
    assertThatExceptionOfType(StorageException.class)
        .isThrownBy(() -> store.putAll("p", Map.of("k", tooLong)))
        .matches(StorageException::isRefusal);
    assertThat(store.get("p", "k")).isEmpty();
  }

  @Test
  void bulkCallsTakeMoreRowsThanOnePageOrTransaction() {
    List<String> keys = IntStream.range(10_000, 11_050).mapToObj(Integer::toString).toList();
    store.putAll("p", rows(keys));

    assertThat(keys(Range.ALL)).isEqualTo(keys);
    assertThat(keys(new Range("", null, 1_010))).isEqualTo(keys.subList(0, 1_010));
    store.deleteAll("p", keys.subList(0, 250));
    assertThat(keys(Range.ALL)).isEqualTo(keys.subList(250, 1_050));
  }

  @Test
  void putAllTakesMoreBytesThanOneTransactionAndReplacesWholeRows() {
    String large = "売\"".repeat(100_000);
    List<String> keys = IntStream.range(10, 22).mapToObj(Integer::toString).toList();
    store.putAll("p", keys.stream().collect(Collectors.toMap(key -> key, key -> large)));
    assertThat(store.list("p", Range.ALL).stream().filter(row -> row.value().equals(large)).count())
        .isEqualTo(12);

    store.putAll("p", rows(keys));
    assertThat(store.list("p", Range.ALL)).extracting(Row::value).isEqualTo(keys);
  }

  @Test
  void deleteAllSkipsAbsentAndRepeatedKeys() {
    store.putAll("p", rows(List.of("a", "b", "c")));

    store.deleteAll("p", List.of("a", "absent", "c", "a"));

    assertThat(keys(Range.ALL)).containsExactly("b");
  }

  private String insert(String key, String value) {
    Optional<String> tag = store.putIf("p", key, value, null);
    assertThat(tag).as("inserted %s", key).isPresent();
    return tag.get();
  }

  private String value(String key) {
    return store.get("p", key).orElseThrow().value();
  }

  private List<String> keys(Range range) {
    return store.list("p", range).stream().map(Row::key).toList();
  }

  private static Map<String, String> rows(List<String> keys) {
    return keys.stream().collect(Collectors.toMap(Function.identity(), Function.identity()));
  }

  @Test
  void aNewerFormatIsRefusedAndLeftAlone() {
    StateStore state = newStore();
    StateFormat.require(state);
    assertThat(state.get("meta", "format").orElseThrow().value()).isEqualTo("{\"version\":1}");
    state.putAll("meta", Map.of("format", "{\"version\":2,\"more\":true}"));
    Optional<StateStore.Row> newer = state.get("meta", "format");

    assertThatThrownBy(() -> StateFormat.require(state))
        .isInstanceOf(StorageException.class)
        .hasMessage(
            "The stored state has format version 2, and this Freshet reads up to 1. Upgrade"
                + " Freshet, or give it another state store.");
    assertThat(state.get("meta", "format")).isEqualTo(newer);
    // A store can outlive one test.
    state.deleteAll("meta", List.of("format"));
  }

  @Test
  void aListingHasEveryRowThatTheCallerDoesNotKnow() {
    store.putAll("p", Map.of("a", "1", "b", "2", "c", "3", "d", "4", "e", "5"));
    Set<String> known = Set.of("c", "gone");

    assertThat(store.list("p", new StateStore.Range("b", null, Integer.MAX_VALUE, known)))
        .filteredOn(row -> !known.contains(row.key()))
        .extracting(StateStore.Row::value)
        .containsExactly("2", "4", "5");
  }
}
