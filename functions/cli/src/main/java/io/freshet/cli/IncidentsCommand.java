package io.freshet.cli;

import io.freshet.app.api.body.IncidentBodies;
import io.freshet.core.Freshet;
import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "incidents", description = "List the incidents in the stored state, newest first.")
final class IncidentsCommand extends StateCommand {
  @Option(
      names = "--acknowledge",
      paramLabel = "ID",
      description = "First acknowledge this one. Needs --reason.")
  @Nullable String acknowledge;

  @Option(names = "--reason", paramLabel = "TEXT", description = "What is being done about it.")
  String reason = "";

  @Override
  void run(Freshet freshet) {
    if (acknowledge != null) {
      if (freshet.incidents().acknowledge(acknowledge, reason).isEmpty()) {
        String id = Words.quote(acknowledge);
        throw new FreshetException(
            "There is no incident " + id + ". Run freshet incidents to list them.");
      }
      freshet.sendNotifications().deliverAll().forEach(main.terminal::warn);
    }
    List<Incident> incidents = freshet.incidents().list();
    if (json) {
      main.terminal.println(IncidentBodies.incidents(incidents));
    } else {
      ResultTables.incidents(main.terminal, incidents);
    }
  }
}
