package io.freshet.app.api.body;

import io.freshet.core.model.common.Fields;
import io.freshet.core.rules.advice.Advice;
import java.time.Instant;
import java.util.List;

public final class AdviceBodies {
  private AdviceBodies() {}

  public static Fields advice(List<Advice> advice, Instant asOf) {
    return new Fields()
        .time("asOf", asOf)
        .objects(
            "advice",
            advice,
            each ->
                new Fields()
                    .word("kind", each.kind())
                    .text("id", each.asset())
                    .texts("views", each.views())
                    .text("reason", each.reason())
                    .text("statement", each.statement()));
  }
}
