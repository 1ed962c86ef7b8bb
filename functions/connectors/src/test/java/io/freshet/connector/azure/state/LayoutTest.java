package io.freshet.connector.azure.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.data.tables.models.TableEntity;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins the stored form. Changing it would orphan the rows of every deployment. */
class LayoutTest {
  @ParameterizedTest
  @CsvSource({
    "commits:sales.dbo.order_lines, commits:sales.dbo.order_lines",
    "2026-03-02T05:10:11.123Z, 2026-03-02T05:10:11.123Z",
    "'', !",
    "!, ~0021",
    "a/b c%, a~002fb~0020c~0025",
    "~売, ~007e~58f2"
  })
  void keysStayReadable(String text, String stored) {
    assertThat(Keys.encode(text)).isEqualTo(stored);
    assertThat(Keys.decode(stored)).isEqualTo(text);
    assertThat(Keys.isShortened(stored)).isFalse();
  }

  @Test
  void aLongKeyIsHashedAndKeptWholeBeside() {
    String key = "k".repeat(401);

    TableEntity entity = Entities.of("p", key, "v");

    assertThat(entity.getRowKey())
        .isEqualTo(
            "k".repeat(300)
                + "~~"
                + "48bff54bdc125b6fa8e5dbcee0e5e24aff872dabbabb50878d6e1e744bc2cded");
    assertThat(entity.getProperty("Key")).isEqualTo(key);
    assertThat(Keys.encode(key.substring(1))).isEqualTo(key.substring(1));
  }

  @Test
  void aLongValueIsSplitBetweenCharacters() {
    TableEntity entity = Entities.of("p", "k", "a".repeat(31_999) + "😀z");

    assertThat(entity.getProperties())
        .containsOnlyKeys("PartitionKey", "RowKey", "Value", "Value1");
    assertThat(entity.getProperty("Value1")).isEqualTo("😀z");
  }

  @Test
  void aTransactionIsLimitedByRowsAndByEscapedBytes() {
    assertThat(Batches.of(Collections.nCopies(201, Entities.of("p", "k", "v"))))
        .extracting(List::size)
        .containsExactly(100, 100, 1);
    assertThat(Batches.of(Collections.nCopies(5, Entities.of("p", "k", "\"".repeat(450_000)))))
        .extracting(List::size)
        .containsExactly(4, 1);
    assertThat(Batches.of(Collections.nCopies(2, Entities.of("p", "k", "\1".repeat(450_000)))))
        .extracting(List::size)
        .containsExactly(1, 1);
  }
}
