package io.freshet.app.host;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.Ports;
import io.freshet.core.service.doctor.Doctor;
import io.freshet.core.service.doctor.Finding;
import io.freshet.core.service.doctor.Finding.Check;
import io.freshet.core.service.tracking.LakeScanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The doctor's checks, with the one that only a host can make: whether it can sign in. */
public final class Examination {
  private Examination() {}

  public static List<Finding> of(
      Config config, Ports ports, SignIn signIn, LakeScanner.Progress progress) {
    List<Finding> findings = new ArrayList<>(Doctor.examine(config, ports, progress));
    if (config.lakes().stream()
        .anyMatch(
            lake ->
                lake.address().kind() != LakeAddress.Kind.FOLDER
                    && lake.connectionString() == null)) {
      findings.add(
          signIn
              .problem()
              .map(problem -> Finding.failed(Check.SIGN_IN, signIn.name(), problem))
              .orElse(Finding.ok(Check.SIGN_IN, signIn.name(), "It gets a token for storage.")));
    }
    findings.sort(Comparator.comparing(Finding::check));
    return findings;
  }
}
