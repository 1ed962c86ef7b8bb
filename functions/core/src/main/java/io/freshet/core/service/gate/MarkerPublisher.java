package io.freshet.core.service.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.Signal;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes a recorded signal's file appear, once. Every step is stored before the next is taken, so
 * any worker can finish what another began.
 */
public record MarkerPublisher(Config config, OpenLakes lakes, InstantSource clock) {
  /** A claim lasts longer than a write takes with all its retries. */
  private static final Duration LEASE = Duration.ofMinutes(2);

  private static final String WITHDRAWN = ".withdrawn";

  /**
   * Records a signal as published if the lake proves that it was. A crash or a lost reply can come
   * between publishing a file and recording that.
   */
  void recover(Rows<GateDay> days, String key) {
    days.stored(key).ifPresent(row -> recover(days, row));
  }

  private void recover(Rows<GateDay> days, Stored<GateDay> row) {
    Signal signal = row.value().unpublished().orElse(null);
    LakeFiles files = signal == null ? null : filesOf(signal).orElse(null);
    if (signal == null || files == null) {
      return;
    }
    String staged = signal.progress().staged();
    boolean renamed =
        staged != null
            && files.stat(staged).isEmpty()
            && files.stat(staged + WITHDRAWN).isEmpty()
            && files.isFolder(requireNonNull(signal.stagingFolder()))
            && isStaged(days, row.key(), staged);
    if (renamed || files.stat(signal.path()).isPresent()) {
      finish(days, row.key(), signal, files);
    }
  }

  private Optional<LakeFiles> filesOf(Signal signal) {
    return signal.lakeIn(config).map(lake -> lakes.files(lake.name()));
  }

  /**
   * Whether a signal may be replaced by one with another address. It may if no consumer can have
   * seen its file yet, or if its lake has left the config.
   */
  boolean canMove(Signal signal) {
    return filesOf(signal).isEmpty()
        || signal.progress().refused()
        || signal.stagingFolder() != null;
  }

  /**
   * Takes back the staged file of the day's unpublished signal, so that it can never be published.
   * Returns the row without it, or empty if it was published after all or another worker came
   * between.
   */
  Optional<Stored<GateDay>> withdraw(Rows<GateDay> days, Stored<GateDay> row) {
    Signal signal = row.value().unpublished().orElseThrow();
    Signal.Progress progress = signal.progress();
    String staged = progress.staged();
    if (staged == null) {
      return Optional.of(row);
    }
    // Another worker may still be renaming this file into place. Only one of the two renames can
    // win.
    LakeFiles files = filesOf(signal).orElse(null);
    if (files != null
        && files.renameIfAbsent(staged, staged + WITHDRAWN) == LakeFiles.Renamed.SOURCE_GONE
        && files.stat(staged + WITHDRAWN).isEmpty()) {
      recover(days, row);
      return Optional.empty();
    }
    Optional<Stored<GateDay>> after =
        days.putIf(
            row.key(),
            row.value()
                .with(signal.with(new Signal.Progress(null, null, progress.problem(), true, null))),
            row);
    if (files != null && after.isPresent()) {
      files.delete(staged + WITHDRAWN);
    }
    return after;
  }

  /** When a signal that another worker has claimed can be taken over. */
  Optional<Instant> claimedUntil(GateDay day) {
    return day.unpublished()
        .map(signal -> signal.progress().leaseUntil())
        .filter(clock.instant()::isBefore);
  }

  /**
   * Claims the day's unpublished signal and publishes it. Does nothing if the row is no longer
   * {@code before}, since another worker has then got there first.
   *
   * @param wanted asked last, after the claim is stored, so that a hold that came meanwhile is
   *     obeyed
   */
  void publish(
      Rows<GateDay> days, @Nullable Stored<GateDay> before, GateDay day, BooleanSupplier wanted) {
    Signal unclaimed = day.unpublished().orElseThrow();
    Instant lease = clock.instant().plus(LEASE);
    Signal signal =
        unclaimed.with(
            new Signal.Progress(
                lease, unclaimed.progress().staged(), unclaimed.progress().problem(), false, null));
    String key = day.marker().period().id();
    Stored<GateDay> row = days.putIf(key, day.with(signal), before).orElse(null);
    if (row == null) {
      return;
    }
    LakeFiles files = filesOf(signal).orElseThrow();
    byte[] content = day.marker().json(signal).getBytes(UTF_8);
    try {
      String staged = signal.progress().staged();
      if (signal.stagingFolder() != null && staged == null) {
        staged = signal.stagingFolder() + "/" + UUID.randomUUID() + ".staged";
        files.createIfAbsent(staged, content);
        signal = signal.with(new Signal.Progress(lease, staged, null, false, null));
        if (days.putIf(key, day.with(signal), row).isEmpty() && !isStaged(days, key, staged)) {
          files.delete(staged);
          return;
        }
      }
      if (!wanted.getAsBoolean()) {
        giveUpClaim(days, key, signal, lease, null, unclaimed.progress().refused());
        return;
      }
      if (staged == null) {
        files.createIfAbsent(signal.path(), content);
      } else {
        String source = staged;
        LakeFiles.Renamed renamed = files.renameIfAbsent(source, signal.path());
        if (renamed == LakeFiles.Renamed.SOURCE_GONE
            && (files.stat(staged + WITHDRAWN).isPresent() || !isStaged(days, key, staged))) {
          // Another worker withdrew the staged file, and may have died before it recorded that. The
          // next check stages a new one.
          days.stored(key)
              .filter(now -> hasStaged(now.value(), source))
              .ifPresent(now -> withdraw(days, now));
          return;
        }
        signal =
            renamed == LakeFiles.Renamed.TARGET_EXISTS
                ? signal
                : signal.with(Signal.Progress.NOT_STARTED);
      }
    } catch (StorageException e) {
      giveUpClaim(
          days,
          key,
          signal,
          lease,
          e.getMessage(),
          e.isRefusal() && unclaimed.progress().refused());
      throw e;
    }
    finish(days, key, signal, files);
  }

  /** Does nothing if another worker has taken the claim over. */
  private static void giveUpClaim(
      Rows<GateDay> days,
      String key,
      Signal signal,
      Instant lease,
      @Nullable String problem,
      boolean refused) {
    change(
        days,
        key,
        signal,
        progress ->
            lease.equals(progress.leaseUntil())
                ? new Signal.Progress(null, progress.staged(), problem, refused, null)
                : progress);
  }

  /**
   * Reads whether the row names this staged file. A write can report a lost race although it
   * succeeded, if it was retried after a lost reply.
   */
  private static boolean isStaged(Rows<GateDay> days, String key, String staged) {
    return days.get(key).filter(day -> hasStaged(day, staged)).isPresent();
  }

  private static boolean hasStaged(GateDay day, String staged) {
    return day.unpublished()
        .filter(signal -> staged.equals(signal.progress().staged()))
        .isPresent();
  }

  private void finish(Rows<GateDay> days, String key, Signal signal, LakeFiles files) {
    change(
        days,
        key,
        signal,
        progress -> new Signal.Progress(null, null, null, false, clock.instant()));
    if (signal.progress().staged() != null) {
      files.delete(signal.progress().staged());
    }
  }

  private static void change(
      Rows<GateDay> days, String key, Signal signal, UnaryOperator<Signal.Progress> step) {
    days.update(
        key,
        stored -> {
          GateDay day = stored.orElseThrow();
          return day.unpublished()
              .filter(open -> open.attempt() == signal.attempt())
              .map(open -> day.with(open.with(step.apply(open.progress()))))
              .orElse(day);
        });
  }
}
