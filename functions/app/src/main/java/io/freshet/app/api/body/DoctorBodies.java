package io.freshet.app.api.body;

import io.freshet.core.model.common.Fields;
import io.freshet.core.service.doctor.Finding;
import java.util.List;

public final class DoctorBodies {
  private DoctorBodies() {}

  public static Fields report(List<Finding> findings) {
    return new Fields()
        .flag("ok", findings.stream().noneMatch(Finding::isFailure))
        .objects(
            "checks",
            findings,
            finding ->
                new Fields()
                    .word("check", finding.check())
                    .text("subject", finding.subject())
                    .word("result", finding.result())
                    .text("detail", finding.detail()));
  }
}
