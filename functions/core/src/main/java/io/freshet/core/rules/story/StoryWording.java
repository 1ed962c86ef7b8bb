package io.freshet.core.rules.story;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.rules.gate.SourceDay;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The notes on a period's steps, and the sentence that ends its story. */
final class StoryWording {
  static final String NO_MARKER = "No marker is on record.";
  static final String SHADOW = "It is a shadow gate, so no marker was written.";
  static final String NOT_FOLLOWED = "It has not been refreshed with these loads.";
  static final String FAILED = "It was reported as failed.";

  private StoryWording() {}

  static @Nullable String ofSource(
      SourceDay source, @Nullable Instant landed, Instant opened, Instant now) {
    if (landed == null) {
      return source.gate().isPresent() ? "That gate has not finished." : source.whyAwaited();
    }
    if (landed.isAfter(opened)) {
      return "It landed after the gate had opened.";
    }
    return source.landing().losses().stream()
        .reduce((first, last) -> last)
        .map(
            loss ->
                (loss.time().isBefore(landed) ? "An earlier" : "A")
                    + " load was undone at "
                    + Times.spoken(loss.time(), now)
                    + " "
                    + loss.commit().spoken()
                    + ".")
        .orElse(null);
  }

  static String summary(
      Timeline today, Story.@Nullable Line costliest, UsualDay usual, Instant now) {
    String sentence = costliest(today, costliest, usual, now);
    return today
        .awaited()
        .filter(step -> costliest != null && !step.equals(costliest.step()))
        .map(
            step ->
                sentence.substring(0, sentence.length() - 1)
                    + ", and "
                    + subject(step)
                    + " is still awaited.")
        .orElse(sentence);
  }

  private static String costliest(
      Timeline today, Story.@Nullable Line costliest, UsualDay usual, Instant now) {
    if (costliest == null) {
      return "Nothing has happened for " + today.decision().window().period() + ".";
    }
    Step step = costliest.step();

    // The story is of one date, which need not be repeated with each time.
    Instant on = today.decision().window().date().atStartOfDay(ZoneOffset.UTC).toInstant();
    Function<Instant, String> at = instant -> Times.spoken(instant, on);
    String usually = costliest.usualTime() == null ? "" : at.apply(costliest.usualTime());
    if (step.time() == null && today.awaited().filter(step::equals).isPresent()) {
      return unfinished(today, costliest, usually, now);
    }
    Duration cost = requireNonNullElse(costliest.cost(), Duration.ZERO);
    Instant gaveUp =
        today
            .lastLanding()
            .filter(
                end ->
                    step.kind() == Step.Kind.SOURCE
                        && (step.time() == null || step.time().isAfter(end)))
            .orElse(null);
    String what =
        gaveUp == null
            ? what(step, at)
            : "the gate waited for it until " + at.apply(gaveUp) + " and went on without it";
    if (step.kind() == Step.Kind.HOLD) {
      return "The hold cost the most: " + what + ".";
    }
    if (usual.days() == 0) {
      return "With too little history for usual times, "
          + subject(step)
          + " cost the most: "
          + what
          + (step.kind() == Step.Kind.SOURCE && !cost.isZero()
              ? ", " + Times.spoken(cost) + " after the deadline."
              : ".");
    }
    if (cost.compareTo(Story.NOTICEABLE) < 0) {
      return "No step was "
          + Times.spoken(Story.NOTICEABLE)
          + " slower than usual"
          + lastSource(today, at);
    }
    String against =
        step.kind() == Step.Kind.SOURCE
            ? usually.isEmpty() || gaveUp != null ? "" : " against a usual " + usually
            : usual
                .lengthOf(step)
                .map(length -> " against a usual " + Times.spoken(length))
                .orElse("");
    return lead(step) + " cost the most, " + Times.spoken(cost) + ": " + what + against + ".";
  }

  private static String lastSource(Timeline today, Function<Instant, String> at) {
    Step first = today.path().get(0);
    return first.kind() != Step.Kind.SOURCE || first.time() == null
        ? "."
        : ", and the longest wait was for "
            + first.name()
            + ", which landed last, at "
            + at.apply(first.time())
            + ".";
  }

  private static String unfinished(Timeline today, Story.Line line, String usually, Instant now) {
    Step step = line.step();
    Optional<String> unknown = today.whyUnknown(step.name());
    if (step.kind() == Step.Kind.SOURCE && unknown.isPresent()) {
      return "Freshet cannot tell whether " + subject(step) + " landed. " + unknown.get();
    }
    boolean isOver = !now.isBefore(today.decision().window().end());
    boolean isEarly =
        !isOver
            && (line.usualTime() == null
                ? !today.decision().isLate()
                : now.isBefore(line.usualTime()));
    String usualPart = usually.isEmpty() ? "." : ", and usually comes at " + usually + ".";
    if (isEarly && today.lastLanding().isEmpty()) {
      return "The gate is waiting for "
          + subject(step)
          + (usually.isEmpty() ? "." : ", which usually lands at " + usually + ".");
    }
    String what =
        switch (step.kind()) {
          case SOURCE -> isOver ? "it did not land" : "it has not landed";
          case VIEW, MODEL -> "it has not been refreshed with these loads";
          default -> "it has not been written";
        };
    return lead(step)
        + (isOver ? " cost the most: " : " is what is still awaited: ")
        + what
        + usualPart;
  }

  private static String lead(Step step) {
    return Words.capitalize(subject(step));
  }

  private static String subject(Step step) {
    return switch (step.kind()) {
      case SOURCE -> "the source " + step.name();
      case VIEW -> "the view " + step.name();
      case MODEL -> "the model " + step.name();
      case READY -> "the gate's own wait";
      case MARKER, RESIGNAL, FORCE -> "the marker";
      case HOLD -> "the hold";
      case REFRESH -> "the start of the refresh";
    };
  }

  private static String what(Step step, Function<Instant, String> at) {
    String time = at.apply(requireNonNull(step.time()));
    String took = Times.spoken(requireNonNullElse(step.took(), Duration.ZERO));
    return switch (step.kind()) {
      case SOURCE -> "it landed at " + time;
      case VIEW, MODEL -> "it was refreshed at " + time + ", after " + took;
      case READY -> "it ended at " + time + ", after " + took;
      case MARKER, RESIGNAL, FORCE -> "it was written at " + time + ", after " + took;
      case HOLD ->
          "it began at "
              + time
              + (step.until() == null ? " and has delayed" : " and delayed")
              + " the marker by "
              + took;
      case REFRESH -> "it came at " + time + ", after " + took;
    };
  }
}
