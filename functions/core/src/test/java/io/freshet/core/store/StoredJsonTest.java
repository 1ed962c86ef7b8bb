package io.freshet.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.alert.Cursor;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredJsonTest {
  private record Timed(Instant at, LocalDate date, Duration span) {}

  private enum Colour {
    RED
  }

  private record Grown(
      String id,
      List<String> list,
      Set<String> set,
      Map<String, Long> map,
      int count,
      boolean flag,
      @Nullable List<String> unsaid) {}

  private record Holder(List<Grown> items) {}

  private record Strict(String id, Instant at, @Essential List<String> needed, Colour colour) {}

  @Test
  void fieldsThatAnOlderRowLacksAreEmptyAtAnyDepth() {
    Grown empty = new Grown("a", List.of(), Set.of(), Map.of(), 0, false, null);

    assertThat(read("{\"id\":\"a\"}", Grown.class)).isEqualTo(empty);
    assertThat(read("{\"items\":[{\"id\":\"a\",\"list\":null}]}", Holder.class).items())
        .containsExactly(empty);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Holder.class,
        Grown.class,
        TableFacts.class,
        ScanStatus.class,
        Commit.class,
        GateRecord.class,
        GateDay.class,
        Cursor.class
      })
  void anEmptyObjectIsDamaged(Class<?> type) {
    assertThatThrownBy(() -> read("{}", type))
        .isInstanceOf(StorageException.class)
        .hasMessage(
            "The stored row 'k' in 'p' is damaged. Restore it from a backup, or delete it.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "[]",
        "",
        "{'id':'a'",
        "{'at':'2026-03-02T05:10:00Z','needed':[],'colour':'RED'}",
        "{'id':'a','needed':[],'colour':'RED'}",
        "{'id':'a','at':'','needed':[],'colour':'RED'}",
        "{'id':'a','at':'noon','needed':[],'colour':'RED'}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','colour':'RED'}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','needed':null,'colour':'RED'}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','needed':[null],'colour':'RED'}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','needed':[],'colour':0}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','needed':[],'colour':''}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','needed':[],'colour':'red'}",
        "{'id':'a','at':'2026-03-02T05:10:00Z','needed':[]}"
      })
  void aRowWithoutAnEssentialFieldIsDamaged(String json) {
    assertThatThrownBy(() -> read(json.replace('\'', '"'), Strict.class))
        .hasMessageContaining("is damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"actions", "watched", "departed"})
  void aGateThatHasLostItsHoldsOrSourcesIsDamaged(String field) {
    ObjectNode row =
        (ObjectNode)
            Json.parse(
                "The row",
                "{\"firstSeen\":\"2026-03-02T05:10:00Z\",\"actions\":[],\"watched\":[],\"departed\":{}}");
    assertThat(read(row.toString(), GateRecord.class).schedules()).isEmpty();

    StateStore.Row damaged = new StateStore.Row("morning", row.without(field).toString(), "1");
    assertThatThrownBy(() -> StoredJson.read("gates", damaged, GateRecord.class))
        .hasMessageContainingAll("'morning' in 'gates' is damaged", "forget a hold");
  }

  @Test
  void aRowWithAnUnknownConstantIsNeitherReadNorReplaced() {
    String json =
        "{\"id\":\"a\",\"at\":\"2026-03-02T05:10:00Z\",\"needed\":[],\"colour\":\"MAUVE\"}";
    StateStore store = new MemoryStore();
    store.putAll("meta", Map.of("k", json));
    Strict other = new Strict("b", Instant.EPOCH, List.of(), Colour.RED);
    Rows<Strict> rows = Partition.META.open(store, Strict.class);
    Rows<Strict> standIns = rows.withStandIn(row -> other);
    Stored<Strict> standIn = standIns.stored("k").orElseThrow();

    assertThat(standIn.value()).isEqualTo(other);
    assertThat(
            List.<ThrowingCallable>of(
                () -> rows.get("k"),
                rows::all,
                () -> rows.update("k", row -> other),
                () -> standIns.putIf("k", other, standIn),
                () -> standIns.deleteIf(standIn)))
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .hasMessage(
                        "The stored row 'k' in 'meta' was written by a later release. Upgrade"
                            + " Freshet."));
    assertThat(store.get("meta", "k").orElseThrow().value()).isEqualTo(json);
  }

  private static <T> T read(String json, Class<T> type) {
    return StoredJson.read("p", new StateStore.Row("k", json, "1"), type).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02T05:10:00Z, 2026-03-02, PT16M",
    "2026-03-02T05:10:00.120Z, 1970-01-01, PT0S",
    "2026-03-02T05:10:00.000000007Z, 2024-02-29, PT48H0.5S",
    "1969-12-31T23:59:59.999Z, -999999999-01-01, PT-1M",
    "-1000000000-01-01T00:00:00Z, +999999999-12-31, PT876000H",
    "+1000000000-12-31T23:59:59.999999999Z, +10000-01-01, PT0.001S"
  })
  void timesAreStoredAsIsoText(String at, String date, String span) {
    String json = "{\"at\":\"%s\",\"date\":\"%s\",\"span\":\"%s\"}".formatted(at, date, span);
    Timed value = new Timed(Instant.parse(at), LocalDate.parse(date), Duration.parse(span));

    assertThat(StoredJson.write(value)).isEqualTo(json);
    assertThat(read(json, Timed.class)).isEqualTo(value);
  }
}
