package io.freshet.core.service.tracking;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * A file that may still be growing gets no other event, so this has it looked at again until it has
 * settled.
 */
public record SecondLooks(
    Config config, FactStore facts, StateStore state, Queues queues, InstantSource clock) {
  private static final Duration PAUSE = DroppedFile.TIME_TO_SETTLE.plusSeconds(1);

  private record Asked(Instant due) {}

  /**
   * Whether a poll is one that this has asked for. Those of passes have an interval, and those of
   * events name a file.
   */
  static boolean isSecondLook(Message.PlatformPoll poll) {
    return poll.name().equals(FileConfig.FILES) && poll.passInterval() == null;
  }

  /**
   * Only a second look itself asks while another is due, so a file that never stops growing has one
   * series of them.
   */
  public void askIfNeeded(boolean afterSecondLook) {
    boolean unsettled =
        config.files().stream()
            .flatMap(
                file ->
                    facts
                        .tables()
                        .get(file.id())
                        .filter(row -> row.failure() == null)
                        .map(TableFacts::foundFiles)
                        .stream())
            .flatMap(List::stream)
            .anyMatch(file -> file.mayBeGrowing());
    Rows<Asked> asked = Partition.META.open(state, Asked.class);
    Instant now = clock.instant();
    if (unsettled
        && (afterSecondLook
            || asked
                .get(Partition.Meta.SECOND_LOOK)
                .filter(last -> now.isBefore(last.due()))
                .isEmpty())) {
      queues.send(new Message.PlatformPoll(FileConfig.FILES, null), PAUSE);
      asked.put(Partition.Meta.SECOND_LOOK, new Asked(now.plus(PAUSE)));
    }
  }
}
