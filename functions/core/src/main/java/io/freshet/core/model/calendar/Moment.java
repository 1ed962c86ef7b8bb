package io.freshet.core.model.calendar;

import java.time.Duration;
import java.time.LocalTime;

/** A point in each period, such as its deadline. */
public sealed interface Moment {
  /** A local time, for a period that is a whole day. */
  record At(LocalTime time) implements Moment {}

  /** A span of real time from the period's start. */
  record After(Duration span) implements Moment {}

  /** Its form in a stored row. */
  default String stored() {
    return this instanceof At at ? at.time().toString() : ((After) this).span().toString();
  }

  static Moment ofStored(String text) {
    return text.startsWith("P") ? new After(Duration.parse(text)) : new At(LocalTime.parse(text));
  }
}
