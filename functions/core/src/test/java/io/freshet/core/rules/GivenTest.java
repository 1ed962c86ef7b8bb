package io.freshet.core.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.verdict.Summary;
import org.junit.jupiter.api.Test;

class GivenTest {
  @Test
  void aFewLinesGiveVerdictsAndAGate() {
    Given given = new Given();
    given.table("orders", "load 01:00, load 03:00");
    given.view("summary", "overwrite 02:00").from("orders");
    given.asset("dbx.main.latest", AssetKind.VIEW, Follows.QUERY, "orders");
    given.gate("morning").views("summary").deadline("07:00");

    assertThat(given.assess("06:00").summary()).isEqualTo(new Summary(3, 2, 1, 0, 0));
    assertThat(given.config().gate("morning").orElseThrow().views())
        .containsExactly("sales.summary");
  }
}
