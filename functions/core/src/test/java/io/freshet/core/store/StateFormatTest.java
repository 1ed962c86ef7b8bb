package io.freshet.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.port.StateStore;
import io.freshet.core.store.StateFormat.Migration;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StateFormatTest {
  private static final Migration SECONDS_TO_MILLIS = scale("seconds", "wait", 1_000);

  /** It uses the old name again, so the first migration must never see a row that it has edited. */
  private static final Migration BACK_TO_THE_OLD_NAME = scale("wait", "seconds", 2);

  private static final List<Migration> ONE = List.of(SECONDS_TO_MILLIS);
  private static final List<Migration> TWO = List.of(SECONDS_TO_MILLIS, BACK_TO_THE_OLD_NAME);
  private static final RuntimeException KILLED = new IllegalStateException("killed");

  private final StateStore store = new MemoryStore();

  private static Migration scale(String from, String to, int factor) {
    return new Migration(
        state ->
            List.of(
                Partition.TABLES.open(state, ObjectNode.class),
                Partition.COMMITS.open(state, "a", ObjectNode.class)),
        row -> {
          if (row.has(from)) {
            row.put(to, row.remove(from).asInt() * factor);
          }
        });
  }

  private void fillInFormatOne() {
    store.putAll("meta", Map.of("format", "{\"version\":1}"));
    store.putAll("tables", Map.of("a", "{\"seconds\":1}", "b", "{\"other\":true,\"seconds\":2}"));
    store.putAll("commits:a", Map.of("0", "{\"seconds\":3}"));
  }

  private List<String> everyRow() {
    return List.of("meta", "tables", "commits:a").stream()
        .flatMap(partition -> store.list(partition, StateStore.Range.ALL).stream())
        .map(row -> row.value().replace("\"", ""))
        .toList();
  }

  private void assertInFormatThree() {
    assertThat(everyRow())
        .containsExactly(
            "{version:3}", "{seconds:2000}", "{other:true,seconds:4000}", "{seconds:6000}");
  }

  /** Runs an action at one moment. The moments are before and after each call, counted from 0. */
  private StateStore interruptedAt(int moment, Runnable action) {
    AtomicInteger now = new AtomicInteger();
    Runnable tick =
        () -> {
          if (now.getAndIncrement() == moment) {
            action.run();
          }
        };
    return (StateStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {StateStore.class},
            (proxy, method, arguments) -> {
              tick.run();
              Object result = method.invoke(store, arguments);
              tick.run();
              return result;
            });
  }

  /** Every moment of a run of both migrations, found by interrupting one until none is left. */
  static IntStream moments() {
    return IntStream.iterate(0, StateFormatTest::isReached, moment -> moment + 1);
  }

  private static boolean isReached(int moment) {
    StateFormatTest test = new StateFormatTest();
    AtomicInteger reached = new AtomicInteger();
    test.fillInFormatOne();
    StateFormat.require(test.interruptedAt(moment, reached::incrementAndGet), TWO);
    return reached.get() > 0;
  }

  @Test
  void thisReleaseHasFormatOneAndChangesNoRowOfIt() {
    fillInFormatOne();
    List<String> before = everyRow();

    StateFormat.require(store);

    assertThat(everyRow()).isEqualTo(before);
  }

  @Test
  void anImpossibleFormatIsDamagedAndStaysAsItIs() {
    for (String row : List.of("{\"version\":0}", "{\"version\":1,\"from\":1}")) {
      store.putAll("meta", Map.of("format", row));

      assertThatThrownBy(() -> StateFormat.require(store))
          .hasMessageContaining("'format' in 'meta' is damaged");
      assertThat(store.get("meta", "format").orElseThrow().value()).isEqualTo(row);
    }
  }

  @Test
  void aNewStoreStartsInTheLatestFormat() {
    StateFormat.require(store, TWO);

    assertThat(everyRow()).containsExactly("{version:3}");
  }

  @Test
  void eachReleaseRunsOnlyTheMigrationsThatAreLeft() {
    fillInFormatOne();

    StateFormat.require(store, ONE);
    assertThat(everyRow())
        .containsExactly("{version:2}", "{wait:1000}", "{other:true,wait:2000}", "{wait:3000}");

    StateFormat.require(store, TWO);
    StateFormat.require(store, TWO);
    assertInFormatThree();
  }

  @ParameterizedTest
  @MethodSource("moments")
  void aMigrationThatIsKilledCanRunAgain(int moment) {
    fillInFormatOne();
    List<String> before = everyRow();
    StateStore dying =
        interruptedAt(
            moment,
            () -> {
              throw KILLED;
            });

    assertThatThrownBy(() -> StateFormat.require(dying, TWO)).isSameAs(KILLED);
    if (!everyRow().equals(before)) {
      assertThatThrownBy(() -> StateFormat.require(store)).hasMessageContaining("reads up to 1");
    }
    StateFormat.require(store, TWO);

    assertInFormatThree();
  }

  @ParameterizedTest
  @MethodSource("moments")
  void anotherInstanceMayOvertakeAMigrationAtAnyMoment(int moment) {
    fillInFormatOne();

    StateFormat.require(interruptedAt(moment, () -> StateFormat.require(store, TWO)), TWO);

    assertInFormatThree();
  }

  @ParameterizedTest
  @MethodSource("moments")
  void anotherInstanceMayDoAnyPartOfTheWorkAndDie(int moment) {
    for (int death : moments().toArray()) {
      fillInFormatOne();
      StateStore dying =
          interruptedAt(
              death,
              () -> {
                throw KILLED;
              });

      StateFormat.require(
          interruptedAt(
              moment,
              () -> {
                try {
                  StateFormat.require(dying, TWO);
                } catch (IllegalStateException e) {
                  assertThat(e).isSameAs(KILLED);
                }
              }),
          TWO);

      assertInFormatThree();
    }
  }

  @Test
  void aRowThatChangesDuringAMigrationIsMigratedAsItIsThen() {
    fillInFormatOne();
    AtomicInteger edits = new AtomicInteger();
    Migration raced =
        new Migration(
            SECONDS_TO_MILLIS.partitions(),
            row -> {
              if (edits.getAndIncrement() == 0) {
                store.putAll("tables", Map.of("a", "{\"seconds\":9}"));
              }
              SECONDS_TO_MILLIS.change().accept(row);
            });

    StateFormat.require(store, List.of(raced));

    assertThat(everyRow()).contains("{wait:9000}").doesNotContain("{wait:1000}");
  }
}
