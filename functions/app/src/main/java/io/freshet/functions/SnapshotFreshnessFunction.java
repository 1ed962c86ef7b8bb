package io.freshet.functions;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.TimerTrigger;
import io.freshet.app.host.azure.AzureHost;
import io.freshet.core.service.tracking.LakeScanner;

/** Runs a pass: catches up on every table, checks every gate and stores a snapshot. */
public final class SnapshotFreshnessFunction {
  @FunctionName("SnapshotFreshness")
  public void run(
      @TimerTrigger(name = "timer", schedule = "%FRESHET_SCHEDULE%") String timer,
      ExecutionContext context) {
    AzureHost host = AzureHost.get();
    host.freshet()
        .pass(new LakeScanner.Options(host.settings.interval(), false, LakeScanner.Progress.NONE))
        .forEach(context.getLogger()::warning);
  }
}
